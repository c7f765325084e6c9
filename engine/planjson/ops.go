package planjson

import (
	"fuseline/engine/errs"
	"fuseline/engine/plan"
	"fuseline/engine/types"
)

// A field is written as its JSON name, then ? if it is optional or + if it is a list that must not be empty, then = and
// its path in the struct unless that is the name in camel case.

// ops are the entries of a document.
var ops = []*shape{
	// Sources.
	shapeOf[plan.Table]("table", "name+"),
	shapeOf[plan.Input]("input", "name schema blocks? lasting?"),
	shapeOf[plan.Files]("files", "paths+ format? options? schema?"),
	shapeOf[plan.Range]("range", "start? end step? slices?", checkRange).withDefault("step", defaultStep),
	shapeOf[plan.Values]("values", "rows columns?"),
	shapeOf[plan.TableFunction]("table_function", "name args?"),
	shapeOf[queryText]("sql", "text"),

	// Relations as SQL and dataframes have them.
	shapeOf[plan.Select]("select", "input items distinct? group_by? grouping_sets? having? qualify?", checkSelect),
	shapeOf[plan.Filter]("filter", "input condition"),
	shapeOf[plan.Sort]("sort", "input keys+"),
	shapeOf[plan.Arrange]("arrange", "input distribute_by? sort_by?"),
	shapeOf[plan.Slice]("limit", "input count? offset?"),
	shapeOf[plan.Sample]("sample", "input lower? upper seed? with_replacement?", checkSample),
	shapeOf[plan.Aliased]("aliased", "input name? columns?"),
	shapeOf[plan.With]("with", "definitions+ recursive? input"),
	shapeOf[plan.SetOp]("set_op", "kind all? branches+ by_name? allow_missing? aligned? label?", checkSetOp),
	shapeOf[plan.Join]("join", "kind? left right keys? condition? mark?=Mark.Name null_aware? build_left?", checkJoin),
	shapeOf[plan.UsingJoin]("using_join", "kind? left right columns? natural?", checkUsingJoin),
	shapeOf[plan.Lateral]("lateral", "input"),
	shapeOf[plan.LateralView]("lateral_view", "input generator outer? name? columns?"),
	shapeOf[plan.Pivot]("pivot", "input key values aggregates+ grouped? group_by?"),
	shapeOf[plan.Unpivot]("unpivot", "input groups+ name_column value_columns+ include_nulls?"),
	shapeOf[plan.WithColumns]("with_columns", "input items"),
	shapeOf[plan.Drop]("drop", "input names? columns?"),
	shapeOf[plan.Rename]("rename", "input renames"),
	shapeOf[plan.Deduplicate]("deduplicate", "input names?"),
	shapeOf[plan.Melt]("melt", "input ids values? name_column value_column"),
	shapeOf[plan.FillNulls]("fill_nulls", "input fills cast?"),
	shapeOf[plan.DropNulls]("drop_nulls", "input columns at_least?"),
	shapeOf[plan.Replace]("replace", "input columns from to", checkReplace),
	shapeOf[plan.Summary]("summary", "input statistics+"),
	shapeOf[plan.Settings]("settings", "input mode?=Env.Mode zone?=Env.Zone", checkSettings),

	// Relations as a host that plans for itself has them.
	shapeOf[plan.Project]("project", "input items"),
	shapeOf[plan.Aggregate]("aggregate", "input keys? measures?"),
	shapeOf[plan.Window]("window", "input partition_by? order_by? measures+"),
	shapeOf[plan.Expand]("expand", "input projections+ columns", checkExpand),
	shapeOf[plan.Generate]("generate", "input collection outer? position?=Position.Name elements+"),
	shapeOf[plan.Exchange]("exchange", "input partitions target? keys? bounds?", checkExchange),
	shapeOf[plan.Planned]("planned", "input"),

	// Expressions.
	shapeOf[plan.Literal]("literal", "type=T value"),
	shapeOf[plan.TypedLiteral]("typed_literal", "type=T text", checkTypedLiteral),
	shapeOf[plan.Param]("param", "name type?=T"),
	shapeOf[plan.Name]("name", "parts+ of?"),
	shapeOf[plan.Ordinal]("column", "index"),
	shapeOf[plan.Star]("star", "qualifier? except? of? pattern?", checkStar),
	shapeOf[plan.Call]("call", "name args? type?=T mode? zone?", checkCall),
	shapeOf[plan.Function]("function", "name args? distinct? ignore_nulls? filter? within_group? over? label?"),
	shapeOf[windowed]("windowed", "function over"),
	shapeOf[plan.Detour]("detour", "name=Function.Name args? params?=Function.Params returns=Function.Returns "+
		"deterministic?=Function.Deterministic every_row?=Function.EveryRow"),
	shapeOf[plan.Lambda]("lambda", "params+ body"),
	shapeOf[plan.Subquery]("subquery", "kind? query=Plan args?", checkSubquery),
	shapeOf[plan.Alias]("alias", "expr name"),
	shapeOf[plan.MultiAlias]("multi_alias", "expr names+"),
	shapeOf[plan.NamedArg]("named_arg", "name value"),
	shapeOf[plan.Member]("member", "base name"),
	shapeOf[plan.Subscript]("subscript", "base index"),
	shapeOf[plan.WithField]("with_field", "base path+ value?"),
	shapeOf[plan.SimpleCase]("simple_case", "value args+", checkSimpleCase),
	shapeOf[plan.LikeMany]("like_many", "value patterns+ all? negated? ignore_case?"),
	shapeOf[exprText]("sql_expr", "text"),

	// Statements.
	shapeOf[plan.Write]("write", "query path format mode? partition_by? options? single_file?"),
	shapeOf[plan.CreateView]("create_view", "name query columns? replace?"),
	shapeOf[plan.DropView]("drop_view", "name if_exists?"),
	shapeOf[plan.Describe]("describe", "query"),
	shapeOf[plan.Explain]("explain", "query mode?"),
	shapeOf[plan.ShowTables]("show_tables", "pattern views?"),
	shapeOf[plan.ShowFunctions]("show_functions", "pattern user? system?"),
	shapeOf[plan.ShowSettings]("show_settings", "key?"),
	shapeOf[plan.Set]("set", "key value"),
	shapeOf[plan.Reset]("reset", "key?"),
}

const measureFields = "function=Call.Name args?=Call.Args name=As.Name type?=Call.T mode?=Call.Mode zone?=Call.Zone " +
	"distinct? ignore_nulls? filter?"

// parts are the objects inside entries.
var parts = []*shape{
	shapeOf[types.Field]("field", "name type"),
	shapeOf[plan.Column]("declaration", "name type?=T"),
	shapeOf[plan.Item]("item", "expr name=As.Name type?=As.T"),
	shapeOf[plan.SortKey]("sort_key", "expr descending? nulls_first?").withDefault("nulls_first", nullsLeast),
	shapeOf[plan.JoinKey]("join_key", "left right null_safe?"),
	shapeOf[plan.Measure]("measure", measureFields),
	shapeOf[plan.WindowMeasure]("window_measure", measureFields+" frame"),
	shapeOf[plan.Over]("over", "partition_by? order_by? frame?"),
	shapeOf[plan.Frame]("frame", "rows? start end"),
	shapeOf[plan.Bound]("bound", "kind at?", checkBound),
	shapeOf[plan.Variable]("variable", "name"),
	shapeOf[plan.Definition]("definition", "name query columns? max_level?"),
	shapeOf[plan.UnpivotGroup]("unpivot_group", "columns+ label?"),
	shapeOf[plan.Renaming]("renaming", "from to"),
	shapeOf[plan.Fill]("fill", "column value"),
}

func defaultStep(any) any { return int64(1) }

func nullsLeast(key any) any { return !key.(*plan.SortKey).Descending }

// enums are the words for constants.
var enums = []enum{
	enumOf(map[string]plan.Mode{
		"session": plan.SessionMode, "ansi": plan.ANSI, "legacy": plan.Legacy, "try": plan.Try,
	}),
	enumOf(map[string]plan.SaveMode{
		"error": plan.ErrorIfExists, "overwrite": plan.Overwrite, "append": plan.Append, "ignore": plan.Ignore,
	}),
	enumOf(map[string]plan.SetKind{"union": plan.UnionOp, "intersect": plan.IntersectOp, "except": plan.ExceptOp}),
	enumOf(map[string]plan.SubqueryKind{"scalar": plan.Scalar, "exists": plan.Exists, "in": plan.InQuery}),
	enumOf(map[string]plan.JoinKind{
		"inner": plan.Inner, "left": plan.LeftOuter, "right": plan.RightOuter, "full": plan.FullOuter,
		"single": plan.Single, "semi": plan.Semi, "anti": plan.Anti, "existence": plan.Existence,
	}),
	enumOf(map[string]plan.BoundKind{
		"unbounded_preceding": plan.UnboundedPreceding, "preceding": plan.Preceding, "current_row": plan.CurrentRow,
		"following": plan.Following, "unbounded_following": plan.UnboundedFollowing,
	}),
}

// queryText and exprText are SQL inside a document. The decoder parses them, so they are never part of a plan.
type (
	queryText struct{ Text string }
	exprText  struct{ Text string }
)

// windowed gives a window to a function that is another entry, which may be in SQL. The decoder makes one of the two.
type windowed struct {
	Function plan.Expr
	Over     *plan.Over
}

func (w *windowed) merged() (plan.Expr, error) {
	function, ok := w.Function.(*plan.Function)
	if !ok || function.Over != nil {
		return nil, errs.NotAWindowFunction.New("Only the call of an aggregate or a window function can be given a window.")
	}

	merged := *function
	merged.Over = w.Over
	return &merged, nil
}
