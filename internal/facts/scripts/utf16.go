package scripts

import (
	"path"
	"strings"
	"unicode/utf16"
)

// UTF16Mark starts the text of a PowerShell script that was saved as UTF-16, as Windows PowerShell's
// own redirection does. Any other shell would read such a file as something else.
const UTF16Mark = "\ufffe"

// textOf returns what a shell reads in the file of that name.
func textOf(name, content string) string {
	bigEndian := strings.HasPrefix(content, "\xfe\xff")
	if extension := strings.ToLower(path.Ext(name)); (bigEndian || strings.HasPrefix(content, "\xff\xfe")) && (extension == ".ps1" || extension == ".psm1") {
		content = UTF16Mark + DecodeUTF16([]byte(content[2:]), bigEndian)
	}
	return strings.ReplaceAll(content, "\x00", "") // as shells do
}

// DecodeUTF16 returns the text that data holds, less any odd byte at its end.
func DecodeUTF16(data []byte, bigEndian bool) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		low, high := data[2*i], data[2*i+1]
		if bigEndian {
			low, high = high, low
		}
		units[i] = uint16(low) | uint16(high)<<8
	}
	return string(utf16.Decode(units))
}
