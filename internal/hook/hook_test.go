package hook

import (
	"strings"
	"testing"

	"graphside/internal/testenv"
)

func TestImportsOnlyLightPartsOfTheStandardLibrary(t *testing.T) {
	list := testenv.Go("list", "-deps", "./cmd/augment-hook")
	list.Env = append(list.Env, "GOOS=linux")
	out, err := list.Output()
	if err != nil || !strings.Contains(string(out), "graphside/internal/hook/wire") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for pkg := range strings.FieldsSeq(string(out)) {
		first, _, _ := strings.Cut(pkg, "/")
		if strings.Contains(first, ".") || pkg == "net" || pkg == "fmt" || pkg == "regexp" || pkg == "encoding/json" {
			t.Errorf("augment-hook imports %s", pkg)
		}
	}
}
