package term

import "unicode"

// IsInvisible reports whether a reader could miss a character, or take it for a space.
func IsInvisible(r rune) bool {
	const blankBraille = '\u2800'
	return !unicode.IsPrint(r) || r == blankBraille || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
