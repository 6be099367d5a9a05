package engine

import (
	"testing"
	"time"

	"graphside/internal/graph/mirror"
)

func TestProjectsThatAreBeingEditedTakeTurns(t *testing.T) {
	e := &Engine{keepers: map[mirror.Project]*keeper{{Name: "at rest"}: {rebuilt: time.Now().Add(-time.Hour)}}}
	for i, name := range []string{"a", "b", "c"} {
		k := &keeper{}
		e.keepers[mirror.Project{Name: name}] = k
		if wait := e.turnAfter(k); wait != time.Duration(i)*checkEvery {
			t.Errorf("beside %d others it waits %v", i, wait)
		}
	}
}
