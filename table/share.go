package table

import (
	"errors"
	"fmt"
	"io"
)

// A share is one of several parts of a table. The zero value is the whole.
type share struct {
	part, parts int
	wholeFiles  int // the first sources, which go whole to the parts in turn
}

// Share makes the reader one of several, usually in as many processes, that read one table between them: each row goes
// to exactly one part, counted from 0. It stands in for the first call of Next, and its chunk may have no rows.
//
// Every part reads the table's first chunk, so that all take the same types from it. Beyond that, the sources are dealt
// out whole while there is one for each part, and no part opens another's. Those left over are divided: each part
// passes over all of a text but parses only its own pieces, and skips to its own rows where a source has [Source].Skip.
func (r *Reader) Share(part, parts int) (*Table, error) {
	if r.started || part < 0 || part >= parts {
		return nil, fmt.Errorf("cannot take part %d of %d, which must be done before reading", part, parts)
	}
	first, err := r.Next()
	if err != nil || parts == 1 {
		return first, err
	}
	r.share = share{part, parts, r.sources / parts * parts}
	from, to := first.Rows()*part/parts, first.Rows()*(part+1)/parts
	switch source := r.sources - len(r.pending) - 1; {
	case !r.share.opens(source):
		from, to, err = 0, 0, r.closeInput()
	case source < r.share.wholeFiles:
		return first, nil
	case r.input != nil:
		r.input.share = r.share
	}
	rows := make([]int, to-from)
	for i := range rows {
		rows[i] = from + i
	}
	return first.Select(rows), err
}

func (s share) opens(source int) bool { return source >= s.wholeFiles || source%s.parts == s.part }

// passOverOthers drops the next sources for as long as they are other parts', and returns the share to take of the
// one after them.
func (r *Reader) passOverOthers() share {
	for len(r.pending) > 0 && !r.share.opens(r.sources-len(r.pending)) {
		r.pending = r.pending[1:]
	}
	if r.sources-len(r.pending) < r.share.wholeFiles {
		return share{}
	}
	return r.share
}

// takesNext deals out the blocks of a divided source.
func (in *input) takesNext() bool {
	in.dealt++
	return in.share.parts == 0 || in.dealt%in.share.parts == in.share.part
}

// skipToShare narrows a source that can skip to this part's run of the rows that are left.
func (r *rowReader) skipToShare() error {
	s := r.in.share
	if s.parts == 0 || r.skip == nil {
		return nil
	}
	left := r.size - int64(r.row)
	from, to := left*int64(s.part)/int64(s.parts), left*int64(s.part+1)/int64(s.parts)
	if err := r.skip(from); err != nil && !errors.Is(err, io.EOF) {
		return r.in.errorf("%w", readError(err))
	}
	r.in.share, r.row = share{}, r.row+int(from)
	next, own := r.next, to-from
	r.next = func() ([]any, error) {
		if own--; own < 0 {
			return nil, io.EOF
		}
		return next()
	}
	return nil
}
