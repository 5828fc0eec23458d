package scripts

import "context"

// A Reader is the Source of one call, and notes what the call read. It costs
// nothing until it is asked for a file. To the zero Reader, every file is absent.
type Reader struct {
	ctx           context.Context
	project, home string

	source Source
	reads  []Read
	noted  map[string]bool
}

// A Read is a file that a call asked for, and that was not absent.
type Read struct {
	Name string // as it was asked for
	File
}

// NewReader returns a reader of what [SourceFor] gives.
func NewReader(ctx context.Context, project, home string) Reader {
	return Reader{ctx: ctx, project: project, home: home}
}

// Script implements [Source].
func (r *Reader) Script(name string) File {
	if r.ctx == nil {
		return Given(nil).Script(name)
	}
	if r.source == nil {
		r.source, r.noted = SourceFor(r.ctx, r.project, r.home), map[string]bool{}
	}
	file := r.source.Script(name)
	if file.State != Absent && !r.noted[name] {
		r.noted[name], r.reads = true, append(r.reads, Read{name, file})
	}
	return file
}

// Reads lists what has been read, in order. The caller must not change it.
func (r *Reader) Reads() []Read { return r.reads }

// Replay returns a source that answers as a reader once did. A committed file without its text is exempt.
func Replay(reads []Read) Given {
	if len(reads) == 0 {
		return nil
	}
	given := make(Given, len(reads))
	for _, read := range reads {
		if read.State == Committed && read.Text == "" {
			read.State = Exempt
		}
		given[read.Name] = read.File
	}
	return given
}
