package fusion

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
)

// A setting of Spark's is idle if it means nothing here, and yet ignoring it changes no answer. Scripts start with them,
// so they are kept, to be read back.

// tuning starts the names of the settings that say how Spark runs a query, and not what the query means.
var tuning = strings.Fields(`
	spark.sql.adaptive. spark.sql.autoBroadcastJoinThreshold spark.sql.broadcastTimeout spark.sql.bucketing.
	spark.sql.cbo. spark.sql.codegen. spark.sql.constraintPropagation. spark.sql.debug. spark.sql.exchange.
	spark.sql.execution.arrow. spark.sql.execution.reuseSubquery spark.sql.execution.useObjectHashAggregateExec
	spark.sql.files.maxPartition spark.sql.files.minPartitionNum spark.sql.files.openCostInBytes
	spark.sql.hive.metastorePartitionPruning spark.sql.inMemoryColumnarStorage. spark.sql.join.
	spark.sql.leafNodeDefaultParallelism spark.sql.maxMetadataStringLength spark.sql.maxPlanStringLength
	spark.sql.objectHashAggregate. spark.sql.optimizer.dynamicPartitionPruning. spark.sql.optimizer.excludedRules
	spark.sql.optimizer.maxIterations spark.sql.optimizer.nestedSchemaPruning. spark.sql.optimizer.runtime
	spark.sql.orc.filterPushdown spark.sql.parquet.aggregatePushdown
	spark.sql.parquet.columnarReaderBatchSize spark.sql.parquet.enableVectorizedReader spark.sql.parquet.filterPushdown
	spark.sql.planChangeLog. spark.sql.repl. spark.sql.shuffle. spark.sql.sort. spark.sql.sources.bucketing.
	spark.sql.sources.parallelPartitionDiscovery. spark.sql.statistics. spark.sql.subexpressionElimination.
	spark.sql.ui. spark.sql.windowExec.

	spark.app.name spark.default.parallelism spark.driver. spark.dynamicAllocation. spark.executor. spark.job.
	spark.memory. spark.scheduler. spark.serializer spark.shuffle. spark.speculation spark.task. spark.ui.

	hive.auto.convert.join hive.exec.dynamic.partition hive.exec.parallel hive.merge. mapred.reduce.tasks
	mapreduce.job.`)

// followed has settings that do change answers, with the one value that the engine behaves by, which is Spark's default.
var followed = map[string]string{
	"spark.sql.ansi.doubleQuotedIdentifiers":         "false",
	"spark.sql.caseSensitive":                        "false",
	"spark.sql.crossJoin.enabled":                    "true",
	"spark.sql.decimalOperations.allowPrecisionLoss": "true",
	"spark.sql.groupByAliases":                       "true",
	"spark.sql.groupByOrdinal":                       "true",
	"spark.sql.legacy.ctePrecedencePolicy":           "CORRECTED",
	"spark.sql.legacy.timeParserPolicy":              "CORRECTED",
	"spark.sql.mapKeyDedupPolicy":                    "EXCEPTION",
	"spark.sql.orderByOrdinal":                       "true",
	"spark.sql.parser.escapedStringLiterals":         "false",
	"spark.sql.parser.quotedRegexColumnNames":        "false",
	"spark.sql.timestampType":                        "TIMESTAMP_LTZ",
}

// undefined is how Spark shows a setting that has no value.
const undefined = "<undefined>"

// idleOption returns the option for an idle setting, and whether the name is that of one.
func idleOption(name string) (option, bool) {
	only, isFollowed := followed[name]
	if !isFollowed && !slices.ContainsFunc(tuning, func(start string) bool { return strings.HasPrefix(name, start) }) {
		return option{}, false
	}

	get := func(s *settings) string { return cmp.Or(s.idle[name], only, undefined) }
	set := func(s *settings, value string) error {
		if isFollowed && !strings.EqualFold(value, only) {
			return errors.New("it can only be " + only)
		}

		// Earlier snapshots of the settings share the map.
		idle := map[string]string{}
		maps.Copy(idle, s.idle)
		idle[name], s.idle = value, idle
		return nil
	}
	return option{name: name, get: get, set: set}, true
}
