package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"graphside/internal/base/language"
	"graphside/internal/testenv"
	"graphside/internal/testenv/conformance"
	"graphside/internal/testenv/fixture"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var typeScript = conformance.Dialect{
	Extension: ".ts", Comment: "//",
	Setup: `-- package.json --
{ "scripts": { "prepare": "touch ran" } }
-- tsconfig.json --
{ "compilerOptions": { "incremental": true, "outDir": "out", "plugins": [{ "name": "./plugin.js" }] } }
-- plugin.js --
require("fs").writeFileSync(__filename + ".ran", "");
`,
	Library: "import 'node:os';\n\nexport function %s() {}\n",
	Caller:  "import { save } from './library';\n\nexport function %s() {\n  save();\n}\n",
	Broken:  "import 'node:os';\n\nexport function damaged() {\n  print(,];\n}\n",
}

// install puts the program beside augment.
func install(t *testing.T) string { return testenv.Build(t, "./cmd/augment-ts") }

func TestConformance(t *testing.T) {
	install(t)
	conformance.Run(t, typeScript, false)
	conformance.RunCases(t, language.TypeScript)
}

const shop = `-- package.json --
{}
-- gift.ts --
export class Gift { open() {} }
-- use.ts --
import { wrap } from "boxes";
import { Gift } from "./gift";
export const unwrap = () => wrap(new Gift()).open();
-- dist/gift.js --
export class Gift { open() {} }
-- src/box.ts --
-- lib/esm/box.js --
export function open() {}
-- gift.js --
export class Gift { open() {} }
-- vendor.min.js --
function open(){}
`

func TestInstallingADependencyResolvesWhatWasOnlyMentioned(t *testing.T) {
	install(t)
	env, root := testenv.New(t), fixture.New(t, shop)
	env.Set("AUGMENT_GRAPH", "builtin")
	if out := env.Run("augment", "callers", "-C", root, "open"); !strings.Contains(out, "1 unresolved mention") || !strings.Contains(out, "use.ts:3") {
		t.Errorf("before:\n%s", out)
	}
	fixture.Write(t, filepath.Join(root, "node_modules/boxes/index.d.ts"), "export function wrap<T>(value: T): T;\n")
	env.Run("augment", "warm", "-C", root)
	if out := env.Run("augment", "callers", "-C", root, "open"); strings.Contains(out, "unresolved") || !strings.Contains(out, "unwrap use.ts:3\n") {
		t.Errorf("after:\n%s", out)
	}
}

func TestAnEditThatNoNameLeadsFromIsNeverLeftStale(t *testing.T) {
	install(t)
	const registry = "export class A { run() {} }\nexport class B { run() {} }\ninterface All { one: %s }\nexport declare function get<K extends keyof All>(k: K): All[K];\n"
	env, root := testenv.New(t), fixture.New(t, "-- use.ts --\nimport { get } from './all';\nexport const use = () => get('one').run();\n")
	env.Set("AUGMENT_GRAPH", "builtin")
	for i, class := range []string{"A", "B", "A"} {
		fixture.Write(t, filepath.Join(root, "all.ts"), fmt.Sprintf(registry, class))
		if i == 2 { // the sidecar ends before it has confirmed this one
			env.Run("augment", "grep", "-C", root, "run")
			env.Run("augment", "stop")
		}
		env.Run("augment", "warm", "-C", root)
		if out := env.Run("augment", "callers", "-C", root, class+".run"); !strings.Contains(out, "use use.ts:2\n") {
			t.Errorf("step %d:\n%s", i, out)
		}
	}
}

func TestStatusNamesTheFixWhileTheProgramIsMissing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links, and programs without .exe")
	}
	program, env, root := install(t), testenv.New(t), fixture.New(t, shop)
	env.Set("AUGMENT_GRAPH", "builtin")
	alone := filepath.Join(env.Root, "bin", "augment")
	content, err := os.ReadFile(filepath.Join(testenv.Bin(t), "augment"))
	if err != nil {
		t.Fatal(err)
	}
	fixture.Write(t, alone, string(content))
	env.Set("PATH", filepath.Dir(alone))
	if out, _ := env.Command(alone, "status", "-C", root).CombinedOutput(); !strings.Contains(string(out), "go install ./cmd/augment-ts") {
		t.Errorf("without it:\n%s", out)
	}
	if err := os.Symlink(program, filepath.Join(filepath.Dir(alone), "augment-ts")); err != nil {
		t.Fatal(err)
	}
	if out := env.Run(alone, "grep", "-C", root, "Gift"); !strings.Contains(out, "\nGift ") {
		t.Errorf("with it:\n%s", out)
	}
}

func TestAUserWhoRunsItIsToldWhatItIs(t *testing.T) {
	if out, err := exec.Command(install(t)).CombinedOutput(); err == nil || !strings.Contains(string(out), "augment status") {
		t.Errorf("got %v: %s", err, out)
	}
}
