package table

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// bind matches the open input's columns with the reader's, which the first input defines unless the options do.
func (r *Reader) bind() error {
	in := r.input
	head := heading{index: &nameIndex{names: in.names}, numbered: in.numbered, usedWidth: in.usedWidth}
	if len(r.opts.Fields) == 0 && !r.started && (in == r.first || in.growing && r.first.growing) {
		if err := r.adoptColumns(head.index); err != nil {
			return in.errorf("%w", err)
		}
	}
	if in.sparse != r.first.sparse {
		return in.errorf("a LIBSVM file and a file of another format cannot be read as one table")
	}
	var err error
	if in.columns, err = r.bindColumns(head); err != nil {
		return in.errorf("%w", err)
	}
	if in.kept, err = r.bindKept(head.index); err != nil {
		return in.errorf("--keep: %w", err)
	}
	in.wants = make([]want, len(in.names))
	for i, at := range in.columns {
		if at < 0 {
			continue
		}
		field := &r.typers[i].field
		if in == r.first && !r.started {
			field.Position, field.Width = at+1, in.usedWidth
		}
		if in.wants[at] = max(in.wants[at], wantValues); field.Type == Category || field.Type == Text {
			in.wants[at] = wantText
		}
	}
	for _, at := range in.kept {
		if at >= 0 {
			in.wants[at] = wantText
		}
	}
	r.noteExtraColumns()
	return nil
}

func (r *Reader) adoptColumns(index *nameIndex) error {
	known := make(map[string]bool, len(r.typers))
	for _, t := range r.typers {
		known[t.field.Name] = true
	}
	declared := map[int]Type{}
	for _, name := range slices.Sorted(maps.Keys(r.opts.Types)) {
		at, err := index.find(name)
		if err != nil && r.input == r.first {
			return fmt.Errorf("--type: %w", err)
		}
		if err == nil {
			declared[at] = r.opts.Types[name]
		}
	}
	for at, name := range index.names {
		if !known[name] {
			field := r.input.declared[at]
			field.Name, field.Type, field.Declared = name, cmp.Or(declared[at], field.Type), declared[at] != 0
			r.typers = append(r.typers, newTyper(field, &r.opts))
		}
	}
	return nil
}

// bindColumns gives -1 for a column that an input may lack: a key that JSON objects leave out, or what a trailing separator made.
func (r *Reader) bindColumns(head heading) ([]int, error) {
	if len(r.opts.Fields) > 0 && (r.input.columns == nil || !r.input.growing) {
		return head.bind(r.opts.Fields, r.opts.Omitted)
	}
	fields := r.fields()
	bound := slices.Repeat([]int{-1}, len(fields))
	if r.input == r.first || r.input.growing {
		for i, f := range fields {
			bound[i] = head.index.lookup(f.Name)
		}
		return bound, nil
	}
	required := len(fields)
	for required > 0 && fields[required-1].Position > max(r.first.usedWidth, 1) {
		required--
		bound[required] = head.index.lookup(fields[required].Name)
	}
	found, err := head.bind(fields[:required], nil)
	copy(bound, found)
	if err != nil {
		return nil, fmt.Errorf("its columns differ from those of %s: %w", r.first.file.name, err)
	}
	return bound, nil
}

// bindKept also finds a column of a file without a header by the name that Fields gives it.
func (r *Reader) bindKept(index *nameIndex) ([]int, error) {
	bound := make([]int, len(r.opts.Keep))
	fieldNames := &nameIndex{}
	for _, t := range r.typers {
		fieldNames.names = append(fieldNames.names, t.field.Name)
	}
	for i, name := range r.opts.Keep {
		if i < len(r.keep) {
			name = r.keep[i].Name
		}
		at, err := index.find(name)
		if err == nil {
			name = index.names[at]
		} else if field := fieldNames.lookup(name); field >= 0 {
			at, name = r.input.columns[field], fieldNames.names[field]
		} else {
			return nil, err
		}
		if bound[i] = at; i == len(r.keep) {
			r.keep = append(r.keep, Field{Name: name, Type: Text})
		}
	}
	return bound, nil
}

func (r *Reader) noteExtraColumns() {
	in := r.input
	if at := slices.Index(in.wants, wantNothing); len(r.opts.Fields) == 0 && at >= 0 && at < in.usedWidth {
		r.notes = withNotes(r.notes, fmt.Sprintf("column %s is left out, since the first rows lack it", quote(in.names[at])))
	}
}
