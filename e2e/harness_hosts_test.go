package e2e_test

import "strings"

// harness is how to drive one real harness.
type harness struct {
	name string
	// configure points the harness at the rig's model, and returns the command that runs one prompt.
	configure func(r *rig) []string
	// The model's call of each tool. Only shell is never nil.
	shell, grep, glob, read func(argument string) move
	// edit replaces one whole line of a file, with the harness's own tool.
	edit func(file, line, with string) move
	// script runs a program of the model's that calls the grep tool and prints what it got.
	script func(pattern string) move
}

const (
	prompt   = "Look around."
	dummyKey = "dummy-key"
)

// tool returns calls of a tool with one argument that varies.
func tool(name, parameter string, fixed ...string) func(string) move {
	return func(argument string) move {
		args := object{parameter: argument}
		for i := 0; i+1 < len(fixed); i += 2 {
			args[fixed[i]] = fixed[i+1]
		}
		return move{name, args}
	}
}

// replacer returns calls of an edit tool whose arguments have these names.
func replacer(name, fileParameter, oldParameter, newParameter string, fixed ...string) func(file, line, with string) move {
	return func(file, line, with string) move {
		m := tool(name, fileParameter, fixed...)(file)
		m.args[oldParameter], m.args[newParameter] = line, with
		return m
	}
}

var harnesses = []harness{omp, pi, claude, codex, gemini, opencode, copilot, qwen, droid, kilo}

var omp = harness{
	name:  "omp",
	shell: tool("bash", "command"),
	grep:  tool("grep", "pattern"),
	glob:  tool("glob", "path"),
	read:  tool("read", "path"),
	edit:  replacer("edit", "path", "old_string", "new_string"),
	script: func(pattern string) move {
		return move{"eval", object{"language": "js", "code": "console.log(JSON.stringify(await tool.grep(" + jsonText(object{"pattern": pattern}) + ")))"}}
	},
	configure: func(r *rig) []string {
		r.write(".omp/agent/models.yml", jsonText(object{"providers": object{"mock": object{
			"baseUrl": r.url + "/v1", "api": "openai-completions", "apiKey": dummyKey,
			"models": []object{{"id": "m", "contextWindow": 1_000_000, "maxTokens": 4096}},
		}}}))
		r.write(".omp/agent/config.yml", jsonText(object{
			"startup":           object{"checkUpdate": false},
			"disabledProviders": []string{"ollama", "llama.cpp", "lm-studio"},
			"edit":              object{"mode": "replace"}, // the default mode needs a tag from an earlier result
			"compaction":        object{"keepRecentTokens": 1},
		}))
		return r.omp("--model", "mock/m", "-p", prompt)
	},
}

// omp returns the command line of OMP with these arguments.
func (r *rig) omp(args ...string) []string {
	return append([]string{"bun", r.packaged("@oh-my-pi/pi-coding-agent/dist/cli.js")}, args...)
}

var pi = harness{
	name:  "pi",
	shell: tool("bash", "command"),
	grep:  tool("grep", "pattern"),
	glob:  tool("find", "pattern"),
	read:  tool("read", "path"),
	edit: func(file, line, with string) move {
		return move{"edit", object{"path": file, "edits": []object{{"oldText": line, "newText": with}}}}
	},
	script: func(pattern string) move {
		return move{"codemode", object{"code": "return await tools.grep(" + jsonText(object{"pattern": pattern}) + ")"}}
	},
	configure: func(r *rig) []string {
		r.write(".pi/agent/models.json", jsonText(object{"providers": object{"mock": object{
			"baseUrl": r.url, "api": "anthropic-messages", "apiKey": dummyKey, "models": []object{{"id": "m"}},
		}}}))
		r.env.Set("PI_OFFLINE", "1")
		return []string{"node", r.packaged(".bin/pi"), "--provider", "mock", "--model", "m", "--tools", "bash,read,grep,find,edit,codemode", "-p", prompt}
	},
}

var claude = harness{
	name:  "claude",
	shell: tool("Bash", "command"),
	grep:  tool("Grep", "pattern", "output_mode", "content"),
	glob:  tool("Glob", "pattern"),
	read:  tool("Read", "file_path"),
	edit:  replacer("Edit", "file_path", "old_string", "new_string"),
	configure: func(r *rig) []string {
		r.write(".claude/settings.json", "{\n\t\"cleanupPeriodDays\": 30\n}")
		r.env.Set("ANTHROPIC_BASE_URL", r.url)
		r.env.Set("ANTHROPIC_API_KEY", dummyKey)
		r.env.Set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
		return []string{r.packaged("@anthropic-ai/claude-code-*/claude"), "-p", prompt, "--allowedTools", "Bash", "Grep", "Glob", "Edit"}
	},
}

var codex = harness{
	name:  "codex",
	shell: tool("exec_command", "cmd"),
	edit: func(file, line, with string) move {
		hunk := "@@\n-" + line + "\n+" + strings.ReplaceAll(with, "\n", "\n+")
		return move{"apply_patch", object{freeform: "*** Begin Patch\n*** Update File: " + file + "\n" + hunk + "\n*** End Patch\n"}}
	},
	configure: func(r *rig) []string {
		// Codex offers apply_patch only to a model whose name it knows. Its sandbox would make a
		// /tmp/.git for the length of each command, above the directories of all other tests.
		r.write(".codex/config.toml", `model = "gpt-5.5"
sandbox_mode = "workspace-write"
model_provider = "mock"

[sandbox_workspace_write]
exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = "`+r.url+`/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`)
		r.env.Set("MOCK_KEY", dummyKey)
		// A user approves a hook with /hooks. This scratch HOME holds no hook but ours.
		return []string{"node", r.packaged(".bin/codex"), "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", prompt}
	},
}

var gemini = harness{
	name:  "gemini",
	shell: tool("run_shell_command", "command"),
	grep:  tool("grep_search", "pattern"),
	glob:  tool("glob", "pattern"),
	read:  tool("read_file", "file_path"),
	edit:  replacer("replace", "file_path", "old_string", "new_string", "instruction", "Replace the line"),
	configure: func(r *rig) []string {
		r.write(".gemini/settings.json", jsonText(object{
			"security": object{"auth": object{"selectedType": "gemini-api-key"}},
			"privacy":  object{"usageStatisticsEnabled": false},
			"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		}))
		r.write(".gemini/trustedFolders.json", jsonText(object{r.repo: "TRUST_FOLDER"}))
		r.env.Set("GEMINI_API_KEY", dummyKey)
		r.env.Set("GOOGLE_GEMINI_BASE_URL", r.url)
		return []string{"node", r.packaged(".bin/gemini"), "-m", "gemini-2.5-pro", "--yolo", "-p", prompt}
	},
}

var opencode = harness{
	name:  "opencode",
	shell: tool("bash", "command", "description", "Search"),
	grep:  tool("grep", "pattern"),
	glob:  tool("glob", "pattern"),
	read:  tool("read", "filePath"),
	edit:  replacer("edit", "filePath", "oldString", "newString"),
	configure: func(r *rig) []string {
		r.configureOpenCode("opencode", "OPENCODE")
		return []string{r.packaged("opencode-*-*/bin/opencode"), "run", prompt}
	},
}

// configureOpenCode sets up OpenCode or a fork, whose files have this name and whose variables this prefix.
func (r *rig) configureOpenCode(name, prefix string) {
	r.write(".config/"+name+"/"+name+".json", jsonText(object{"model": "mock/m", "provider": object{"mock": object{
		"npm":     "@ai-sdk/anthropic",
		"options": object{"baseURL": r.url + "/v1", "apiKey": dummyKey},
		"models":  object{"m": object{}},
	}}}))
	r.env.Set(prefix+"_DISABLE_MODELS_FETCH", "1")
	r.env.Set(prefix+"_DISABLE_AUTOUPDATE", "1")
	// At each start OpenCode waits for npm to fetch its plugin types, which ours does not use.
	r.env.Set("npm_config_offline", "true")
}

var copilot = harness{
	name:  "copilot",
	shell: tool("bash", "command", "description", "Search"),
	grep:  tool("grep", "pattern", "output_mode", "content"),
	glob:  tool("glob", "pattern"),
	read:  tool("view", "path"),
	edit:  replacer("edit", "path", "old_str", "new_str"),
	configure: func(r *rig) []string {
		r.env.Set("COPILOT_PROVIDER_BASE_URL", r.url+"/v1")
		r.env.Set("COPILOT_PROVIDER_API_KEY", dummyKey)
		r.env.Set("COPILOT_MODEL", "m")
		r.env.Set("COPILOT_OFFLINE", "true")
		r.env.Set("COPILOT_ALLOW_ALL", "true") // this also trusts the repository's hooks
		return []string{r.packaged("@github/copilot-*/copilot"), "--allow-all", "-p", prompt}
	},
}

var qwen = harness{
	name:  "qwen",
	shell: tool("run_shell_command", "command"),
	grep:  tool("grep_search", "pattern"),
	glob:  tool("glob", "pattern"),
	read:  tool("read_file", "file_path"),
	edit:  replacer("edit", "file_path", "old_string", "new_string"),
	configure: func(r *rig) []string {
		r.write(".qwen/settings.json", jsonText(object{
			"$version": 4, // without it, Qwen Code rewrites the file
			"privacy":  object{"usageStatisticsEnabled": false},
			// On a busy machine, its terminal emulation can lose a short command's output.
			"tools":  object{"shell": object{"enableInteractiveShell": false}},
			"memory": object{"enableManagedAutoMemory": false},
		}))
		r.env.Set("OPENAI_BASE_URL", r.url+"/v1")
		r.env.Set("OPENAI_API_KEY", dummyKey)
		r.env.Set("OPENAI_MODEL", "m")
		return []string{"node", r.packaged(".bin/qwen"), "--yolo", "-p", prompt}
	},
}

var droid = harness{
	name:  "droid",
	shell: tool("Execute", "command", "summary", "Search", "riskLevel", "low", "riskLevelReason", "It is a test"),
	grep:  tool("Grep", "pattern", "output_mode", "content"),
	glob:  tool("Glob", "patterns"),
	read:  tool("Read", "file_path"),
	edit:  replacer("Edit", "file_path", "old_str", "new_str"),
	configure: func(r *rig) []string {
		r.write(".factory/settings.json", jsonText(object{"customModels": []object{{
			"model": "m", "displayName": "m", "baseUrl": r.url + "/v1", "apiKey": dummyKey, "provider": "generic-chat-completion-api",
		}}}))
		r.env.Set("FACTORY_API_KEY", dummyKey)
		return []string{r.packaged("@factory/cli-*/bin/droid"), "exec", "--auto", "high", "-m", "custom:m-0", prompt}
	},
}

var kilo = harness{
	name: "kilo", shell: opencode.shell, grep: opencode.grep, glob: opencode.glob, read: opencode.read, edit: opencode.edit,
	configure: func(r *rig) []string {
		r.configureOpenCode("kilo", "KILO")
		// Only the package for Linux on x86-64 is pinned.
		return []string{r.optional("@kilocode/cli-linux-x64/bin/kilo"), "run", "--auto", prompt}
	},
}
