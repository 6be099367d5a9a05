// Package impact works out what a change did to the definitions of its files, and which lines it broke.
package impact
