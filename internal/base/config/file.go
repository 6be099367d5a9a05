package config

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const maxFileBytes = 64 << 10

func (c *Config) readFile(name string) []error {
	info, err := os.Stat(name)
	if name == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileBytes) {
		return []error{errors.New(name + " is not a text file of at most 64 KiB")}
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return []error{err}
	}
	return c.parse(name, data)
}

var lineEnds = [...]string{"\r\n", "\r"}

// parse reads lines of "key = value".
func (c *Config) parse(name string, data []byte) (mistakes []error) {
	text := decode(data)
	for _, end := range lineEnds {
		text = strings.ReplaceAll(text, end, "\n")
	}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(uncomment(line)); line == "" {
			continue
		}
		err := wrong(line, `of the form "key = value"`)
		if at := strings.IndexAny(line, "=:"); at >= 0 {
			err = c.setLine(strings.ToLower(strings.TrimSpace(line[:at])), unquote(line[at+1:]))
		}
		if err != nil {
			mistakes = append(mistakes, errors.New(name+":"+strconv.Itoa(i+1)+": "+err.Error()))
		}
	}
	return mistakes
}

func (c *Config) setLine(key, value string) error {
	if key != "version" {
		return c.set(key, value)
	}
	if value != "1" {
		return wrong(value, "a version of this file that this release knows, which is 1")
	}
	return nil
}

// decode takes UTF-8, or the UTF-16 that Windows tools save.
func decode(data []byte) string {
	if len(data) < 2 || int(data[0])+int(data[1]) != 0xfe+0xff {
		return strings.TrimPrefix(string(data), "\ufeff")
	}
	high := int(data[0] & 1) // the byte order mark starts with 0xff when the low byte is first
	units := make([]uint16, 0, len(data)/2)
	for i := 2; i+1 < len(data); i += 2 {
		units = append(units, uint16(data[i+high])<<8|uint16(data[i+1-high]))
	}
	return string(utf16.Decode(units))
}

func uncomment(line string) string {
	for i := range len(line) {
		if line[i] == '#' && (i == 0 || unicode.IsSpace(rune(line[i-1]))) {
			return line[:i]
		}
	}
	return line
}

func unquote(value string) string { return strings.Trim(strings.TrimSpace(value), `"'“”‘’`) }

// addGlobs reads globs with commas between them, as a bare or a bracketed list.
func addGlobs(field *[]string, value string) error {
	list := value
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1]
	}
	var globs []string
	depth, from := 0, 0
	for i, c := range list + "," {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ',' && depth == 0:
			if glob := unquote(list[from:i]); glob != "" {
				globs = append(globs, glob)
			}
			from = i + 1
		}
	}
	for _, glob := range globs {
		if _, err := path.Match(glob, ""); err != nil {
			return wrong(glob, "a valid glob")
		}
	}
	if depth != 0 {
		return wrong(value, "a valid glob")
	}
	*field = append(*field, globs...)
	return nil
}
