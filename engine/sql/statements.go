package sql

import (
	"strings"
	"time"

	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// singleStatement = statement {";"}
func (p *parser) singleStatement() plan.Node {
	if p.kind == endToken {
		p.fail(p.pos, errs.EmptyStatement.New("The text holds no statement."))
	}

	statement := p.statement()
	if !p.atStatementEnd() {
		p.expected("the end of the statement")
	}
	for p.at(";") {
		p.next()
	}
	return statement
}

func (p *parser) atStatementEnd() bool { return p.kind == endToken || p.at(";") }

// otherStatements start the statements of Spark that change or manage stored data, and its scripts.
var otherStatements = setOf(`add alter analyze begin cache call clear comment commit create declare delete drop execute
	export grant import insert list load lock map merge msck reduce refresh repair replace revoke rollback show
	start truncate uncache unlock update use`)

// statement = queryOrInsert | createView | dropView | describe | showTables | showFunctions | set | reset | explain
func (p *parser) statement() plan.Node {
	switch {
	case p.at("create"):
		return p.createView()
	case p.at("drop", "view"):
		return p.dropView()
	case p.at("describe"), p.at("desc"):
		return p.describe()
	case p.at("show", "tables"), p.at("show", "views"):
		return p.showTables()
	case p.at("show", "functions"), p.at("show") && p.peek(2).word == "functions" && functionScopes[p.peek(1).word]:
		return p.showFunctions()
	case p.at("set"):
		return p.set()
	case p.accept("reset"):
		return &plan.Reset{Key: unquoteSetting(p.restOfStatement())}
	case p.accept("explain"):
		return p.explain()
	case p.at("copy"):
		p.refuse("COPY. To write rows, use INSERT OVERWRITE DIRECTORY 'folder' USING parquet, and then the query")
		return oneRow()
	case otherStatements[p.word] && !p.atInsertDirectory():
		return p.refuseStatement("")
	default:
		return p.queryOrInsert()
	}
}

var statementObjects = setOf(`catalog catalogs columns create data database databases function functions immediate index
	into namespace namespaces overwrite partitions procedure schema schemas table tblproperties variable view`)

// refuseStatement names the statement by the words already read, the current one, and what it acts on.
func (p *parser) refuseStatement(read string) plan.Node {
	name := read + p.word
	if object := p.peek(1).word; read == "" && statementObjects[object] {
		name += " " + object
	}
	p.refuse(strings.ToUpper(shorten(name)) + " statements")
	return oneRow()
}

// createView parses the two ways to make a view.
//
//	CREATE [OR REPLACE] TEMP[ORARY] VIEW viewName ["(" identifier comment, ... ")"] comment AS query
//	CREATE [OR REPLACE] TEMP[ORARY] VIEW viewName ["(" field, ... ")"] USING identifier OPTIONS options
func (p *parser) createView() plan.Node {
	view := &plan.CreateView{Pos: p.next().pos}
	view.Replace = p.accept("or", "replace")

	switch temporary := p.acceptOne("temp", "temporary") != ""; {
	case p.at("global"):
		p.refuse("global temporary views")
	case !temporary && p.at("view"):
		p.refuse("CREATE VIEW without TEMPORARY")
	case p.at("table"):
		p.refuse("CREATE TABLE statements. To name a query, use CREATE TEMPORARY VIEW")
	case p.kind == wordToken && !p.at("view"):
		return p.refuseStatement("create ")
	}
	p.expect("view")
	view.Name = p.viewName()

	var schema []types.Field
	switch after := p.peek(2); {
	case !p.at("("):
	case after.isIdentifier() && after.word != "comment":
		schema = enclosedList(p, p.field)
	default:
		view.Columns = enclosedList(p, func() string {
			defer p.comment()
			return p.identifier()
		})
	}

	if schema != nil || p.at("using") {
		view.Query = p.viewOfFiles(schema)
		return view
	}
	p.comment()
	p.expect("as")
	view.Query = p.query()
	return view
}

func (p *parser) viewOfFiles(schema []types.Field) plan.Node {
	files := &plan.Files{Schema: schema, Pos: p.pos}
	p.expect("using")
	files.Format = functionName(p.qualifiedName())
	p.expect("options")
	files.Options = p.options()

	for key, value := range files.Options {
		if strings.EqualFold(key, "path") {
			files.Paths = append(files.Paths, value)
			delete(files.Options, key)
		}
	}
	if len(files.Options) == 0 {
		files.Options = nil
	}
	if len(files.Paths) != 1 {
		p.fail(files.Pos, errs.InvalidOption.New("A view of files needs one path among its OPTIONS."))
	}
	return files
}

// viewName = identifier
func (p *parser) viewName() string {
	pos, name := p.here(), p.qualifiedName()
	if len(name) > 1 {
		p.fail(pos, errs.QualifiedViewName.New("A temporary view has a name of one part, not %d.", len(name)))
	}
	return name[0]
}

// dropView = DROP VIEW [IF EXISTS] viewName
func (p *parser) dropView() plan.Node {
	p.expect("drop", "view")
	drop := &plan.DropView{IfExists: p.accept("if", "exists")}
	drop.Pos = p.pos
	drop.Name = p.viewName()
	return drop
}

// describe = (DESCRIBE | DESC) ([TABLE] [EXTENDED | FORMATTED] table | [QUERY] query)
func (p *parser) describe() plan.Node {
	p.next()

	// A keyword here is the table's own name if nothing follows it.
	keyword := func(choices ...string) bool {
		return (p.peek(1).kind != symbolToken || p.peek(1).word == "(") && p.peek(1).kind != endToken &&
			p.acceptOne(choices...) != ""
	}

	if !keyword("table") {
		if keyword("query") || p.at("(") || p.atQuery() {
			return &plan.Describe{Query: p.query()}
		}
		if statementObjects[p.word] && startsExpr(p.peek(1)) {
			return p.refuseStatement("describe ")
		}
	}
	keyword("extended", "formatted")

	describe := &plan.Describe{Query: p.table()}
	if p.isIdentifier() {
		p.refuse("DESCRIBE of a column or a partition, or AS JSON")
	}
	return describe
}

// showTables = SHOW (TABLES | VIEWS) [[LIKE] string]
func (p *parser) showTables() plan.Node {
	p.next()
	show := &plan.ShowTables{Views: p.next().word == "views"}
	show.Pattern = p.namePattern()
	return show
}

var functionScopes = setOf("user system all")

// showFunctions = SHOW [USER | SYSTEM | ALL] FUNCTIONS [[LIKE] string]
func (p *parser) showFunctions() plan.Node {
	p.next()
	scope := p.acceptOne("user", "system", "all")
	p.expect("functions")
	return &plan.ShowFunctions{User: scope != "system", System: scope != "user", Pattern: p.namePattern()}
}

func (p *parser) namePattern() string {
	if p.at("in") || p.at("from") {
		p.refuse("databases")
	}
	if p.accept("like") || p.kind == stringToken {
		return p.stringValue()
	}
	return "*"
}

// set = SET [key ["=" value]] | SET TIME ZONE (LOCAL | string | interval)
//
// The key and the value are any text, not tokens.
func (p *parser) set() plan.Node {
	pos := p.next().pos
	switch {
	case p.accept("time", "zone"):
		return p.timeZone()
	case (p.at("var") || p.at("variable") || p.at("catalog") || p.at("role")) && startsExpr(p.peek(1)):
		return p.refuseStatement("set ")
	}

	key, value, assigns := strings.Cut(p.restOfStatement(), "=")
	key = unquoteSetting(key)
	switch {
	case assigns && key == "", strings.ContainsAny(key, " \t\r\n"):
		p.fail(pos, errs.InvalidSetSyntax.New("Write SET, SET key or SET key = value."))
	case assigns:
		return &plan.Set{Key: key, Value: unquoteSetting(value)}
	case key == "-v":
		key = ""
	}
	return &plan.ShowSettings{Key: key}
}

// restOfStatement returns the text from the current token to the last before a semicolon or the end.
func (p *parser) restOfStatement() string {
	start, end := p.offset, p.offset
	for !p.atStatementEnd() {
		last := p.next()
		end = last.offset + len(last.text)
	}
	return p.lexer.text[start:end]
}

func unquoteSetting(text string) string {
	text = strings.TrimSpace(text)
	if len(text) >= 2 && text[0] == '`' && text[len(text)-1] == '`' {
		return strings.ReplaceAll(text[1:len(text)-1], "``", "`")
	}
	return text
}

func (p *parser) timeZone() plan.Node {
	const farthest = 18 * time.Hour

	if p.accept("local") {
		return &plan.Reset{Key: plan.TimeZoneKey}
	}
	if !p.atInterval() {
		return &plan.Set{Key: plan.TimeZoneKey, Value: p.stringValue()}
	}

	pos := p.pos
	micros, isDayTime := p.interval().Value.(int64)
	if !isDayTime || micros < -farthest.Microseconds() || micros > farthest.Microseconds() || micros%1e6 != 0 {
		p.fail(pos, badInterval("TIMEZONE_INTERVAL_OUT_OF_RANGE", "An offset is whole seconds, and at most 18 hours."))
	}

	sign := "+"
	if micros < 0 {
		sign, micros = "-", -micros
	}
	clock := time.UnixMicro(micros).UTC().Format(time.TimeOnly)
	return &plan.Set{Key: plan.TimeZoneKey, Value: sign + strings.TrimSuffix(clock, ":00")}
}

// explain = EXPLAIN [EXTENDED | FORMATTED | COST | CODEGEN | ANALYZE] queryOrInsert
func (p *parser) explain() plan.Node {
	mode := p.acceptOne("extended", "formatted", "cost", "codegen", "analyze")
	if otherStatements[p.word] && !p.atInsertDirectory() || p.at("describe") || p.at("desc") || p.at("set") {
		p.refuse("EXPLAIN of anything but a query")
	}
	return &plan.Explain{Mode: mode, Query: p.queryOrInsert()}
}
