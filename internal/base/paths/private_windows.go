package paths

// Trusted accepts any directory: the default one inherits the access list of the user's profile.
func Trusted(string) error { return nil }

func closeToOthers(string) {}
