package sidecar

import (
	"testing"

	"graphside/internal/harness"
)

// Hooks that run at once would each answer before any has been remembered.
func TestACallIsAnsweredByOneHookAtATime(t *testing.T) {
	s, who := &server{}, reader{session: "s"}
	_, release := s.takeCall(who, harness.Event{Call: "1"}, false)
	for call, want := range map[string]bool{"1": false, "2": true, "": true} {
		if taken, _ := s.takeCall(who, harness.Event{Call: call}, true); taken != want {
			t.Errorf("while call 1 is being answered, %q is taken: %v", call, taken)
		}
	}
	release()
	if taken, _ := s.takeCall(who, harness.Event{Call: "1"}, true); !taken {
		t.Error("the first hook had nothing to say, and yet the second may not try")
	}
}

// Without an id, a later call may have the same payload. Only the other kind of hook must then keep silent.
func TestARecurringCallIsAnsweredAgainByTheSameHook(t *testing.T) {
	s, who := &server{}, reader{session: "s"}
	s.memory.remember(who, lesson{keys: []string{callKey("1", false)}})
	for _, c := range []struct{ recurs, borrowed, want bool }{{false, false, false}, {false, true, false}, {true, false, true}, {true, true, false}} {
		taken, release := s.takeCall(who, harness.Event{Call: "1", CallRecurs: c.recurs}, c.borrowed)
		if release(); taken != c.want {
			t.Errorf("%+v: taken is %v", c, taken)
		}
	}
}
