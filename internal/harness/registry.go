package harness

import "slices"

// adapters is the only list of harnesses. To add one, write its Adapter in a file of its
// own and name it here: parsing, replying, installing and status all follow from that.
var adapters = []Adapter{omp, pi, claude, codex, gemini, openCode, copilot, qwen, droid, kilo}

// An Adapter is all that graphside knows of one harness.
type Adapter struct {
	// Name is the harness's command, and the argument of augment-hook and augment install.
	Name  string
	Setup Setup

	parse func(payload []byte) (Event, error)
	// reply returns the value that the hook prints as JSON.
	reply func(ev Event, text, notice string) any
	// escapes is as Event.Escaped.
	escapes bool

	// guestOf names a harness whose hooks this one runs too, and recognises picks out its events there.
	guestOf    string
	recognises func(payload []byte) bool
}

// Adapters lists the supported harnesses, in the order in which users see them.
func Adapters() []Adapter { return slices.Clone(adapters) }

// Names lists the names of the supported harnesses.
func Names() []string {
	names := make([]string, len(adapters))
	for i, a := range adapters {
		names[i] = a.Name
	}
	return names
}

func adapterNamed(name string) (Adapter, bool) {
	i := slices.IndexFunc(adapters, func(a Adapter) bool { return a.Name == name })
	if i < 0 {
		return Adapter{}, false
	}
	return adapters[i], true
}

// sender returns the harness that sent a payload to the hook that was registered for a.
func (a Adapter) sender(payload []byte) Adapter {
	for i := range adapters {
		if guest := &adapters[i]; guest.guestOf == a.Name && guest.recognises(payload) {
			return *guest
		}
	}
	return a
}
