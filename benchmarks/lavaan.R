# Usage, from the project's folder: Rscript benchmarks/lavaan.R TASK FOLDER
# For each N.json (a model and options) and N.csv in the folder, writes the task's result to N.out.
source("tests/support/lavaan.R")

tasks <- list(
  describe = function(fit) {
    fitted <- fit()
    tryCatch(describe(fitted, indices = TRUE), error = function(e) describe(fitted))
  },
  intervals = function(fit) list(parameters = data.frame(parameterEstimates(fit()))),
  time = function(fit) {
    wanted <- c("chisq", "df", "pvalue", "cfi", "tli", "rmsea", "rmsea.ci.lower", "rmsea.ci.upper")
    once <- function() {
      spent <- system.time({
        fitted <- fit()
        parameterEstimates(fitted, standardized = TRUE)
        fitMeasures(fitted, c(wanted, paste0(wanted, ".scaled"), "srmr"))
      })
      spent[["user.self"]] + spent[["sys.self"]]
    }
    list(seconds = median(replicate(4, once())[-1]))
  })

arguments <- commandArgs(trailingOnly = TRUE)
for (path in list.files(arguments[2], "[.]json$", full.names = TRUE)) {
  job <- fromJSON(path)
  fit <- function() fit_as_written(job$model, read.csv(sub("json$", "csv", path)), job$options)
  result <- tryCatch(suppressWarnings(tasks[[arguments[1]]](fit)), error = function(e) list(error = conditionMessage(e)))
  result$lavaan <- format(packageVersion("lavaan"))
  write_json(result, sub("json$", "out", path), auto_unbox = TRUE, digits = I(10), na = "null")
}
