package errs

// TooManyRows is the condition of a subquery that stands for one value and has several.
var TooManyRows = Condition{"SCALAR_SUBQUERY_TOO_MANY_ROWS", "21000"}
