package harness

import "strings"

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
	// Plugin is set if the harness's own commands can install this repository, in place of Hooks.
	Plugin *NativePlugin
	// MCPFiles may declare the user's MCP servers, in JSON or TOML. They are relative to the user's settings directory.
	MCPFiles []string
}

// A NativePlugin describes this repository as a harness's own plugin or extension.
type NativePlugin struct {
	Manager PluginManager
	// Hooks is its file of hooks, from its root.
	Hooks string
	// Remove is the command that uninstalls it, less its name.
	Remove string
}

// A PluginManager is a harness's way of recording which plugins are installed and enabled.
type PluginManager uint8

// The plugin managers that package install can read.
const (
	ClaudePlugins PluginManager = iota
	CodexPlugins
	GeminiExtensions
)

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
	// Local is a project's unshared settings file, which takes precedence over File.
	Local string
	// Version, unless it is zero, is the format that File must declare.
	Version int
	// OverriddenBy are files of events alone, of which the first that exists is read. An event that
	// it lists hides the same event in File.
	OverriddenBy []string
	Events       []HookEvent
	// Timeout is in the harness's own unit.
	Timeout int
	// PowerShell says that the harness runs commands in PowerShell on Windows. Any other gets
	// a command there that both Git Bash and PowerShell run.
	PowerShell bool
	Tolerates  Leniency
	// TakesAgent says that the harness can load our scout agent.
	TakesAgent bool

	// The remaining fields describe what can keep a registered hook from doing its job.

	// OffSwitches are the settings that turn every hook off.
	OffSwitches []Switch
	// DisabledList is the path in File of an array of commands that are not run.
	DisabledList []string
	// KeepsFirst says that of several hooks that add context after one call, only the first is heard.
	KeepsFirst bool
	// Gate is set if the harness runs a hook only once the user has allowed it.
	Gate *Gate
}

// hookSeconds is only the harness's backstop: augment-hook keeps its own, far shorter deadline.
const hookSeconds = 10

// A HookEvent is an event to register for. An empty Matcher takes all of its occurrences.
type HookEvent struct {
	Name, Matcher string
	// Edits marks an entry that is there to hear of changed files, which an older install lacks and works without.
	Edits bool
}

// Tools lists the names in the event's Matcher.
func (ev HookEvent) Tools() []string {
	return strings.FieldsFunc(ev.Matcher, func(r rune) bool { return strings.ContainsRune("^(|)$", r) })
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

// A Gate says where a harness records that its hooks are on, and that the user trusts each one.
type Gate struct {
	// File is TOML, in the user's settings directory.
	File string
	// Feature turns hooks on. Releases before OnSince have it off by default, and call it OldFeature.
	Feature, OldFeature, OnSince string
	// ApprovalSince is the first release that asks for approval.
	ApprovalSince string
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
	// CBMEntry is the file that CBM's installer puts in Dir, if that repeats our work.
	CBMEntry string
}

// An OMPPlugin registers with OMP's plugin manager. OMP's profiles decide where the user's
// settings are, so package install resolves that directory by OMP's own rules.
type OMPPlugin struct{}
