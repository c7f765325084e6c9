package errs

// Conditions of a name that leads nowhere, or to more than one thing.
var (
	TableNotFound            = Condition{"TABLE_OR_VIEW_NOT_FOUND", "42P01"}
	UnresolvedTableFunction  = Condition{"UNRESOLVABLE_TABLE_VALUED_FUNCTION", "42883"}
	UnresolvedColumn         = Condition{"UNRESOLVED_COLUMN", "42703"}
	UnresolvedUsingColumn    = Condition{"UNRESOLVED_USING_COLUMN_FOR_JOIN", "42703"}
	UnresolvedAmongFields    = Condition{"UNRESOLVED_COLUMN_AMONG_FIELD_NAMES", "42703"}
	UnboundParameter         = Condition{"UNBOUND_SQL_PARAMETER", "42P02"}
	FieldNotFound            = Condition{"FIELD_NOT_FOUND", "42704"}
	AmbiguousReference       = Condition{"AMBIGUOUS_REFERENCE", "42704"}
	AmbiguousField           = Condition{"AMBIGUOUS_REFERENCE_TO_FIELDS", "42000"}
	AmbiguousLateralAlias    = Condition{"AMBIGUOUS_LATERAL_COLUMN_ALIAS", "42702"}
	AmbiguousDataFrameColumn = Condition{"AMBIGUOUS_COLUMN_REFERENCE", "42702"}
	ColumnExists             = Condition{"COLUMN_ALREADY_EXISTS", "42711"}
	InvalidExtractBase       = Condition{"INVALID_EXTRACT_BASE_FIELD_TYPE", "42000"}
	InvalidExtractKey        = Condition{"INVALID_EXTRACT_FIELD_TYPE", "42000"}
	CannotExpandStar         = Condition{"CANNOT_RESOLVE_STAR_EXPAND", "42704"}
	InvalidStar              = Condition{"INVALID_USAGE_OF_STAR_OR_REGEX", "42000"}
	ExceptOverlap            = Condition{"EXCEPT_OVERLAPPING_COLUMNS", "42702"}
)

// Conditions of what a query reads.
var (
	AliasCountMismatch        = Condition{"ASSIGNMENT_ARITY_MISMATCH", "42802"}
	TableFunctionAliasCount   = Condition{"NUM_TABLE_VALUE_ALIASES_MISMATCH", "42826"}
	InvalidInlineTable        = Condition{"INVALID_INLINE_TABLE", "42000"}
	FailedFunctionCall        = Condition{"FAILED_FUNCTION_CALL", "38000"}
	UnexpectedInputType       = Condition{"UNEXPECTED_INPUT_TYPE", "42K09"}
	ColumnCountMismatch       = Condition{"NUM_COLUMNS_MISMATCH", "42826"}
	IncompatibleColumnType    = Condition{"INCOMPATIBLE_COLUMN_TYPE", "42825"}
	JoinConditionNotBoolean   = Condition{"JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE", "42K0E"}
	InvalidRecursion          = Condition{"INVALID_RECURSIVE_CTE", "42836"}
	InvalidRecursiveReference = Condition{"INVALID_RECURSIVE_REFERENCE", "42836"}
	RecursiveUnion            = Condition{"UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "42836"}
	RecursionLevelExceeded    = Condition{"RECURSION_LEVEL_LIMIT_EXCEEDED", "42836"}
	CannotMergeTypes          = Condition{"CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE", "42825"}
)

// Conditions of grouping and ordering.
var (
	MissingAggregation        = Condition{"MISSING_AGGREGATION", "42803"}
	MissingGroupBy            = Condition{"MISSING_GROUP_BY", "42803"}
	UnresolvedAll             = Condition{"UNRESOLVED_ALL_IN_GROUP_BY", "42803"}
	GroupByAggregate          = Condition{"GROUP_BY_AGGREGATE", "42903"}
	GroupByPosition           = Condition{"GROUP_BY_POS_OUT_OF_RANGE", "42805"}
	GroupByPositionAggregate  = Condition{"GROUP_BY_POS_AGGREGATE", "42903"}
	AggregateInWhere          = Condition{"INVALID_WHERE_CONDITION", "42903"}
	NestedAggregate           = Condition{"NESTED_AGGREGATE_FUNCTION", "42607"}
	NondeterministicAggregate = Condition{"AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION", "42845"}
	InvalidAggregateFilter    = Condition{"INVALID_AGGREGATE_FILTER", "42903"}
	UnsupportedGrouping       = Condition{"UNSUPPORTED_GROUPING_EXPRESSION", "42K0E"}
	GroupingColumnMismatch    = Condition{"GROUPING_COLUMN_MISMATCH", "42803"}
	GroupingIDMismatch        = Condition{"GROUPING_ID_COLUMN_MISMATCH", "42803"}
	GroupingSizeLimit         = Condition{"GROUPING_SIZE_LIMIT_EXCEEDED", "54000"}
	OrderByPosition           = Condition{"ORDER_BY_POS_OUT_OF_RANGE", "42805"}
	NotOrderable              = Condition{"EXPRESSION_TYPE_IS_NOT_ORDERABLE", "42822"}
	InvalidLimit              = Condition{"INVALID_LIMIT_LIKE_EXPRESSION", "42K0E"}
	LimitPlusOffset           = Condition{"SUM_OF_LIMIT_AND_OFFSET_EXCEEDS_MAX_INT", "22003"}
)

// Conditions of an expression that is out of its place.
var (
	UnsupportedExpression      = Condition{"UNSUPPORTED_EXPR_FOR_OPERATOR", "42K0E"}
	NondeterministicExpression = Condition{"INVALID_NON_DETERMINISTIC_EXPRESSIONS", "42K0E"}
	NamedParametersUnsupported = Condition{"NAMED_PARAMETERS_NOT_SUPPORTED", "4274K"}
	InvalidLambda              = Condition{"INVALID_LAMBDA_FUNCTION_CALL", "42K0D"}
	MisplacedWindow            = Condition{"WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE", "42601"}
	NotAWindowFunction         = Condition{"UNSUPPORTED_EXPR_FOR_WINDOW", "42P20"}
	WindowWithoutOver          = Condition{"WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "42601"}
	WindowWithoutOrder         = Condition{"WINDOW_FUNCTION_FRAME_NOT_ORDERED", "42601"}
	UnusedFrame                = Condition{"WINDOW_FUNCTION_AND_FRAME_MISMATCH", "42K0E"}
	InvalidWindowForAggregate  = Condition{"INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC", "42601"}
	DistinctWindow             = Condition{"DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "0A000"}
	UnsupportedGenerator       = Condition{"UNSUPPORTED_GENERATOR", "42K0E"}
	GeneratorAliasCount        = Condition{"UDTF_ALIAS_NUMBER_MISMATCH", "42802"}
	MultiAliasWithoutGenerator = Condition{"MULTI_ALIAS_WITHOUT_GENERATOR", "42K0E"}
	UnsupportedSubquery        = Condition{"UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY", "0A000"}
	ScalarSubqueryColumns      = Condition{
		"INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN", "42823",
	}
)

// Conditions of PIVOT and UNPIVOT.
var (
	IncomparablePivotColumn = Condition{"INCOMPARABLE_PIVOT_COLUMN", "42818"}
	NonLiteralPivotValue    = Condition{"NON_LITERAL_PIVOT_VALUES", "42K08"}
	PivotValueMismatch      = Condition{"PIVOT_VALUE_DATA_TYPE_MISMATCH", "42K09"}
	PivotNeedsAggregate     = Condition{"PIVOT_REQUIRES_AGGREGATE", "42803"}
	UnpivotNeedsValues      = Condition{"UNPIVOT_REQUIRES_VALUE_COLUMNS", "42K0A"}
	UnpivotSizeMismatch     = Condition{"UNPIVOT_VALUE_SIZE_MISMATCH", "428C4"}
	UnpivotTypeMismatch     = Condition{"UNPIVOT_VALUE_DATA_TYPE_MISMATCH", "42K09"}
)

// AggregateInPipe is the condition of an aggregate function in a pipe operator that keeps its rows.
var AggregateInPipe = Condition{"PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION", "0A000"}
