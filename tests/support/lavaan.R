# Fitting with lavaan, and its results in the form that lavaan.py compares with ours.
suppressMessages({library(lavaan); library(jsonlite)})

fit_as_written <- function(model, data, options) {
  # Since 0.7, lavaan may otherwise choose another marker item and fit again.
  if ("bad.marker.crit" %in% names(lavOptions())) options$bad.marker.crit <- 0
  fit <- suppressWarnings(do.call("sem", c(list(model = model, data = data), options)))
  if (!lavInspect(fit, "converged")) stop("no convergence")
  fit
}

describe <- function(fit, wald = NULL, indices = FALSE, scores = FALSE) {
  table <- parameterEstimates(fit, standardized = TRUE)
  lookup <- function(other) other[match(paste(table$lhs, table$op, table$rhs), paste(other$lhs, other$op, other$rhs)), ]
  moments <- Filter(is.matrix, unclass(lavInspect(fit, "sampstat")))
  measures <- unclass(suppressWarnings(fitMeasures(fit)))
  case <- list(
    lavaan = format(packageVersion("lavaan")), n = nobs(fit),
    fit = as.list(measures[grep("^(npar|chisq|df|pvalue|baseline|cfi|tli|rmsea|srmr$|logl|aic|bic$)", names(measures))]),
    parameters = data.frame(
      table[c("lhs", "op", "rhs", "est", "se")], p = table$pvalue, free = lookup(parTable(fit))$free > 0,
      std_lv = table$std.lv, std_all = table$std.all, std_nox = if (is.null(table$std.nox)) NA else table$std.nox,
      std_all_se = lookup(standardizedSolution(fit))$se, row.names = NULL),
    r_squared = as.list(unclass(lavInspect(fit, "r2"))),
    sample_statistics = lapply(moments, function(m) list(rows = I(rownames(m)), columns = I(colnames(m)), values = unclass(m))))
  if (!is.null(wald)) {
    test <- lavTestWald(fit, wald)
    case$wald_tests <- list(list(constraints = wald, stat = test$stat, df = test$df, p = test$p.value))
  }
  if (indices) {
    indices <- modindices(fit, sort. = TRUE)
    largest <- head(subset(indices, op %in% c("=~", "~", "~~") & !lhs %in% lavNames(fit, "ov.x")), 6)
    case$largest_modification_indices <- data.frame(largest[c("lhs", "op", "rhs", "mi", "epc")], row.names = NULL)
  }
  if (scores) case$factor_scores <- as.list(as.data.frame(lavPredict(fit))[1:8, , drop = FALSE])
  case
}
