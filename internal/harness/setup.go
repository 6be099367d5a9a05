package harness

// A Setup is what package install needs in order to register with a harness. It is plain
// data, so that an adapter touches no file.
type Setup struct {
	// UserDir holds the user's settings. It is relative to the home directory.
	UserDir string
	// MovedBy lists the variables that replace UserDir. The first that is set wins.
	MovedBy []DirVariable
	// ProjectDir holds a project's settings. It is relative to the project's root.
	ProjectDir string
	// CommonProjectDir says that projects have that directory whether or not they use the harness.
	CommonProjectDir bool
	// TrustNote tells the user what the harness demands before it loads a project's settings.
	TrustNote string
	// Registration says how the harness comes to run augment-hook.
	Registration Registration
}

// A DirVariable is an environment variable that moves the user's settings to the
// directory Below in the one that it names.
type DirVariable struct{ Name, Below string }

// A Registration is Hooks, a Shim or an OMPPlugin.
type Registration interface{ isRegistration() }

func (Hooks) isRegistration()     {}
func (Shim) isRegistration()      {}
func (OMPPlugin) isRegistration() {}

// PluginName is the name of our directory in a harness, and of the OMP plugin.
const PluginName = "graphside"

// Hooks registers with a harness that runs the commands named in a JSON settings file.
type Hooks struct {
	// File is the settings file, in the settings directory.
	File string
	// Version, unless it is zero, is the format that File must declare.
	Version int
	// OverriddenBy are files of events alone, of which the first that exists is read. An event that
	// it lists hides the same event in File.
	OverriddenBy []string
	Events       []HookEvent
	// Timeout is in the harness's own unit.
	Timeout int
	// PowerShell says that the harness runs commands in PowerShell on Windows.
	PowerShell bool
	Tolerates  Leniency
	// TakesAgent says that the harness can load our scout agent.
	TakesAgent bool

	// The remaining fields describe what can keep a registered hook from doing its job.

	// OffSwitches are the settings that turn every hook off.
	OffSwitches []Switch
	// DisabledList is the path in File of an array of commands that are not run.
	DisabledList []string
	// SharedWithCBM says that CBM's installer adds a hook of its own, which repeats ours.
	SharedWithCBM bool
	// Approval is set if the harness runs only the hooks that the user has approved.
	Approval *Approval
}

// hookSeconds is only the harness's backstop: augment-hook keeps its own, far shorter deadline.
const hookSeconds = 10

// A HookEvent is an event to register for. An empty Matcher takes all of its occurrences.
type HookEvent struct {
	Name, Matcher string
	// Edits marks an entry that is there to hear of changed files, which an older install lacks and works without.
	Edits bool
}

// Leniency is what a harness accepts in its settings beyond strict JSON.
type Leniency struct{ BOM, Comments bool }

// A Switch is a boolean at a path in a settings file, which takes effect when it equals When.
type Switch struct {
	// File is in the settings directory, and is empty for the file that holds the hooks.
	File string
	Path []string
	When bool
}

// An Approval says where a harness records that the user trusts a hook.
type Approval struct {
	// File is in the user's settings directory.
	File string
	// Event is the event whose approval is looked for, and EventKey is its spelling in File.
	Event, EventKey string
	// Problem and Fix are reported while the approval is missing.
	Problem, Fix string
	// ChangeNote tells the user that a changed registration needs approving again.
	ChangeNote string
}

// A Shim registers with a harness that loads TypeScript from a directory.
type Shim struct {
	// Module is the shim's code, in extension/.
	Module string
	// Dir is where the harness looks, in its settings directory.
	Dir string
	// Entry is the file that the harness finds in Dir, and Exports is what that file exports.
	Entry, Exports string
}

// An OMPPlugin registers with OMP's plugin manager. OMP's profiles decide where the user's
// settings are, so package install resolves that directory by OMP's own rules.
type OMPPlugin struct{}
