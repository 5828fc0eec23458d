// Package chain ties each line of a decision log to those before it, and checks those ties.
package chain

// A Link is the value of a record's last key, "chain". Hashes are SHA-256, in hex.
type Link struct {
	// Seq counts a log's linked records from 1, across its files. It is zero in a record
	// whose writer could not get the lock, and so did not know the record's place.
	Seq int64 `json:"seq,omitzero"`

	// Prev is the Hash of record Seq-1.
	Prev string `json:"prev,omitzero"`

	// First marks the first linked record of a file.
	First bool `json:"first,omitzero"`

	// Between is the hash of the lines that lie, in the same file, between this record and
	// the linked one before it: older releases' records, half lines and records without a Seq.
	Between string `json:"between,omitzero"`

	// Hash is that of the record's own line, up to the quote that opens this value.
	Hash string `json:"hash"`
}
