package shell

// sharedSearch is what grep, rg, ag and git grep spell alike.
var sharedSearch = map[role]string{
	ignored:    "a m= max-count=",
	ignoreCase: "i ignore-case",
	wholeWord:  "w word-regexp",
	fixed:      "F fixed-strings",
	named:      "H with-filename",
	unnamed:    "no-filename",
	context:    "A= B= C= after-context= before-context= context=",
	partial:    "o only-matching",
	filesOnly:  "l files-with-matches",
	counts:     "c count",
	null:       "null",
}

// sharedGrep is what grep and git grep spell alike.
var sharedGrep = map[role]string{
	ignored:   "I text color colour",
	pattern:   "e= regexp=",
	matchCase: "no-ignore-case",
	extended:  "E P extended-regexp perl-regexp",
	basic:     "G basic-regexp",
	numbered:  "n line-number",
	unnamed:   "h",
	context:   digits,
	opaque:    "q quiet",
	recursive: "r recursive",
}

var grepOptions = newOptions(sharedSearch, sharedGrep, map[role]string{
	ignored:   "s U D= no-messages binary binary-files= devices= line-buffered",
	scattered: "no-group-separator",
	wholeWord: "x line-regexp",
	opaque:    "b T silent byte-offset initial-tab group-separator=",
	narrow:    "d= directories= exclude-from=",
	null:      "Z",
	recursive: "R dereference-recursive",
	include:   "include=",
	exclude:   "exclude= exclude-dir=",
})

var gitGrepOptions = newOptions(sharedSearch, sharedGrep, map[role]string{
	ignored:   "or cached untracked no-index exclude-standard no-exclude-standard recurse-submodules no-color threads= break",
	column:    "column",
	heading:   "heading",
	context:   "p W show-function function-context",
	opaque:    "z null full-name",
	narrow:    "max-depth=",
	filesOnly: "name-only",
})

var ripgrepOptions = newOptions(sharedSearch, map[role]string{
	ignored: "u L U P z . j= M= E= text hidden no-hidden follow multiline multiline-dotall pcre2 engine= unrestricted " +
		"no-ignore no-ignore-vcs no-ignore-dot no-ignore-parent no-ignore-global no-ignore-files no-require-git no-config no-messages " +
		"no-heading color= colors= sort= sortr= sort-files threads= max-columns= max-columns-preview max-filesize= " +
		"encoding= binary crlf trim line-buffered one-file-system search-zip include-zero no-column " +
		"no-follow no-unicode no-pcre2 no-multiline auto-hybrid-regex no-ignore-exclude no-ignore-messages no-mmap",
	scattered:   "no-context-separator",
	separator:   "path-separator=",
	pattern:     "e= regexp=",
	matchCase:   "s case-sensitive",
	smartCase:   "S smart-case",
	wholeWord:   "x line-regexp",
	numbered:    "n line-number",
	unnumbered:  "N no-line-number",
	column:      "column",
	vimgrep:     "vimgrep",
	unnamed:     "I",
	heading:     "heading",
	pretty:      "p pretty",
	context:     "passthru",
	partial:     "r= replace=",
	opaque:      "q b quiet json stats byte-offset context-separator= field-match-separator= field-context-separator=",
	narrow:      "d= max-depth= maxdepth= type-add= ignore-file= glob-case-insensitive",
	counts:      "count-matches",
	null:        "0",
	listFiles:   "files",
	glob:        "g= glob=",
	foldedGlob:  "iglob=",
	fileType:    "t= type=",
	notFileType: "T= type-not=",
})

var agOptions = newOptions(sharedSearch, map[role]string{
	ignored:    "u U f r R t hidden follow unrestricted all-types nocolor color nogroup noheading nobreak silent numbers",
	matchCase:  "s case-sensitive",
	smartCase:  "S smart-case",
	fixed:      "Q literal",
	unnumbered: "nonumbers",
	column:     "column",
	vimgrep:    "vimgrep",
	heading:    "H heading group",
	opaque:     "nofilename no-filename stats",
	narrow:     "G= n file-search-regex= depth= go js ts python rust java cpp cc ruby php csharp swift kotlin",
	exclude:    "ignore= ignore-dir=",
})

var gitOptions = newOptions(map[role]string{
	ignored: "P c= no-pager no-optional-locks",
	narrow:  "C=",
})

var lsFilesOptions = newOptions(map[role]string{
	ignored: "c cached exclude-standard recurse-submodules deduplicate",
	narrow:  "m o modified others",
	opaque:  "s full-name stage",
	null:    "z",
})

var fdOptions = newOptions(map[role]string{
	ignored:       "H I u L a c= j= hidden no-ignore no-ignore-vcs unrestricted follow absolute-path color= threads= max-results= strip-cwd-prefix",
	ignoreCase:    "i ignore-case",
	matchCase:     "s case-sensitive",
	fixed:         "F fixed-strings",
	glob:          "g glob",
	extension:     "e= extension=",
	exclude:       "E= exclude=",
	fileType:      "t= type=",
	depth:         "d= max-depth= maxdepth=",
	narrow:        "p S= full-path size= min-depth= changed-within= changed-before=",
	null:          "0 print0",
	searchPath:    "search-path=",
	baseDirectory: "base-directory=",
	separator:     "path-separator=",
})

var (
	catOptions      = newOptions(map[role]string{numbered: "n number", unnumbered: "b", scattered: "s", partial: "A E T v e t show-all"})
	batOptions      = newOptions(map[role]string{ignored: "p P l= plain paging= language=", partial: "n number style= color=", lines: "r= line-range="})
	nlOptions       = newOptions(map[role]string{ignored: "w=", numberStyle: "b= body-numbering=", firstNumber: "v=", partial: "s= n="})
	headTailOptions = newOptions(map[role]string{ignored: "q quiet", lines: digits + " n= lines=", byteCount: "c= bytes="})
	sedOptions      = newOptions(map[role]string{ignored: "E r", opaque: "n quiet silent", pattern: "e= expression="})
)

var (
	sortOptions  = newOptions(map[role]string{ignored: "u r n V f s h t= k= unique reverse"})
	cutOptions   = newOptions(map[role]string{ignored: "c= b="})
	xargsOptions = newOptions(map[role]string{ignored: "r n= P= d= L= s= no-run-if-empty", null: "0 null", pattern: "I="})
	shellOptions = newOptions(map[role]string{ignored: "l e u o= login norc noprofile", pattern: "c"})
	cdOptions    = newOptions(map[role]string{ignored: "L P"})
)
