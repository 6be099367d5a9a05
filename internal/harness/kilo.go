package harness

// Kilo is built on OpenCode, and has its plugins and its tools.
var kilo = Adapter{
	Name: "kilo", parse: parseOpenCode, reply: replyToShim,
	Setup: Setup{
		UserDir:      ".config/kilo",
		MovedBy:      []DirVariable{{Name: "KILO_CONFIG_DIR"}, {Name: "XDG_CONFIG_HOME", Below: "kilo"}},
		ProjectDir:   ".kilo",
		Registration: openCodeShim("kilo"),
		MCPFiles:     []string{"kilo.json", "kilo.jsonc"},
	},
}
