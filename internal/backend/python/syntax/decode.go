package syntax

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
)

// cookie finds the declaration of PEP 263, on the first line or after one that holds no code.
var cookie = regexp.MustCompile(`\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n|\r|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)`)

// decode returns a source as UTF-8.
func decode(source string) (string, error) {
	const longestHead = 1024
	source, marked := strings.CutPrefix(source, "\ufeff")
	name := "utf-8"
	if head := source[:min(len(source), longestHead)]; strings.Contains(head, "coding") {
		if found := cookie.FindStringSubmatch(head); found != nil {
			name = strings.ReplaceAll(strings.ToLower(found[1]), "_", "-")
		}
	}
	if strings.Contains(source, "\x00") {
		return "", errors.New("holds null bytes")
	}
	if name == "utf8" || name == "u8" || name == "utf" || strings.HasPrefix(name+"-", "utf-8-") {
		if !utf8.ValidString(source) {
			return "", errors.New("not valid UTF-8")
		}
		return source, nil
	}
	if marked {
		return "", fmt.Errorf("declares %s after a UTF-8 byte order mark", name)
	}
	codec := codecOf(name)
	if codec == nil {
		return "", fmt.Errorf("unknown encoding %s", name)
	}
	text, err := codec.NewDecoder().String(source)
	if err != nil || strings.ContainsRune(text, utf8.RuneError) || strings.Count(text, "\n") != strings.Count(source, "\n") {
		return "", fmt.Errorf("not valid %s", name)
	}
	return text, nil
}

// respell turns Python's names of encodings into those of the registries.
var respell = strings.NewReplacer(
	"latin-", "latin", "iso8859-", "iso-8859-", "iso-latin-", "latin", "cp932", "shift_jis", "cp936", "gbk",
	"cp949", "euc-kr", "cp950", "big5", "cp874", "windows-874", "mac-roman", "macintosh", "macroman", "macintosh",
	"mac-cyrillic", "x-mac-cyrillic", "eucjp", "euc-jp", "euckr", "euc-kr", "iso2022-", "iso-2022-",
	"-unix", "", "-dos", "",
)

func codecOf(name string) encoding.Encoding {
	name = respell.Replace(name)
	if name == "ascii" {
		name = "us-ascii"
	}
	// The web's index comes second, since it takes Latin-1 for Windows-1252.
	if codec, _ := ianaindex.IANA.Encoding(name); codec != nil {
		return codec
	}
	codec, _ := htmlindex.Get(name)
	return codec
}
