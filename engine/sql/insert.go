package sql

import (
	"strings"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
)

func (p *parser) atInsertDirectory() bool {
	return p.at("insert", "overwrite", "directory") || p.at("insert", "overwrite", "local", "directory")
}

// queryOrInsert = query | [with] insertDirectory
func (p *parser) queryOrInsert() plan.Node {
	if !p.at("with") {
		if p.atInsertDirectory() {
			return p.insertDirectory()
		}
		return p.query()
	}

	defer p.leave(p.enter())
	with := p.with()
	if !p.atInsertDirectory() {
		with.Input = p.queryBody()
		return with
	}

	write := p.insertDirectory()
	with.Input, write.Query = write.Query, with
	return write
}

// insertDirectory = INSERT OVERWRITE [LOCAL] DIRECTORY [string] USING identifier [OPTIONS options]
//
//	[PARTITIONED BY identifiers] query
func (p *parser) insertDirectory() *plan.Write {
	write := &plan.Write{Mode: plan.Overwrite, Pos: p.pos}
	p.expect("insert", "overwrite")
	isLocal := p.accept("local")
	p.expect("directory")

	var paths []string
	if p.kind == stringToken {
		paths = append(paths, p.stringValue())
	}
	if !p.accept("using") {
		p.refuse("INSERT OVERWRITE DIRECTORY in Hive's formats, without USING")
		return write
	}
	write.Format = functionName(p.qualifiedName())

	if p.accept("options") {
		write.Options = p.options()
	}
	for key, value := range write.Options {
		if strings.EqualFold(key, "path") {
			paths = append(paths, value)
			delete(write.Options, key)
		}
	}
	if len(write.Options) == 0 {
		write.Options = nil
	}
	if p.accept("partitioned", "by") {
		write.PartitionBy = enclosedList(p, p.identifier)
	}

	switch {
	case len(paths) != 1:
		p.fail(write.Pos, errs.InvalidOption.New("Give one path, either after DIRECTORY or among the OPTIONS."))
	case isLocal && strings.Contains(paths[0], "://") && !strings.HasPrefix(paths[0], "file:"):
		p.fail(write.Pos, errs.LocalNeedsFileScheme.New("A LOCAL directory cannot be at %s.", shorten(paths[0])))
	default:
		write.Path = paths[0]
	}

	write.Query = p.query()
	return write
}
