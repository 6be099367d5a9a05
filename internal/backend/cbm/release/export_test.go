package release

// What the external tests reach into; they are external because releasetest imports this package.
var (
	Extract    = extract
	Get        = get
	ChecksumOf = checksumOf
	ReleaseURL = releaseURL
	StallLimit = &stallLimit
)
