# Simulates the data in data/ and writes what lavaan reports for them to cases/. They describe no real people.
# Run from this folder with lavaan 0.7 or later: Rscript make_sem_cases.R
source("../../support/lavaan.R")

keep <- function(data, name) {
  file <- sprintf("data/%s.csv", name)
  write.csv(signif(data, 5), file, row.names = FALSE, na = "", quote = FALSE)
  file
}

items <- function(prefix, factor, loadings, cuts = NULL) {
  columns <- lapply(loadings, function(loading) {
    response <- loading * (factor - mean(factor)) / sd(factor) + rnorm(length(factor), sd = sqrt(1 - loading^2))
    if (is.null(cuts)) response else 1 + findInterval(response, cuts + runif(1, -0.3, 0.3))
  })
  as.data.frame(columns, col.names = paste0(prefix, seq_along(loadings)))
}

with_gaps <- function(data, columns, share) {
  data[columns] <- lapply(data[columns], function(values) replace(values, runif(length(values)) < share, NA))
  data
}

record <- function(name, file, model, ..., wald = NULL, indices = FALSE, scores = FALSE) {
  options <- list(...)
  case <- c(list(data = file, model = model, options = options),
            describe(fit_as_written(model, read.csv(file), options), wald, indices, scores))
  write_json(case, sprintf("cases/%s.json", name), auto_unbox = TRUE, digits = I(7), na = "null")
}

skewed <- c(-2.1, -1.6, -1.15, -0.7, -0.15, 0.55)
even <- c(-1.3, -0.5, 0.3, 1.2)

# Between subjects: seven-point skewed items, a continuous covariate, a metric on a small scale, binary outcomes.
set.seed(71)
n <- 230
between <- data.frame(treated = rep(0:1, length.out = n), age = round(runif(n, 18, 70), 1))
between$metric <- 0.3 + 0.04 * between$treated + rnorm(n, sd = 0.05)
variety <- 9 * between$metric + rnorm(n)
liking <- 0.5 * variety - 0.015 * between$age + rnorm(n)
between$saved <- as.numeric(0.5 * liking + rnorm(n) > 0.6)
between$minutes <- 12 + 1.5 * liking + 2 * between$saved + rexp(n, 0.4)
between <- cbind(between, items("v", variety, c(0.8, -0.7, 0.75, 0.6), skewed), items("l", liking, c(0.9, 0.85, 0.7), skewed))
gaps <- keep(with_gaps(between, c("v1", "v2", "l1", "l3", "minutes", "metric", "age"), 0.06), "between_gaps")
between <- keep(between, "between")
ordinal <- c(paste0("v", 1:4), paste0("l", 1:3))
measured <- "variety =~ v1 + v2 + v3 + v4\nliking =~ l1 + l2 + l3\n"
chain <- paste0(measured, "metric ~ a*treated\nvariety ~ b*metric\nliking ~ c*variety + d*age\n",
                "saved + minutes ~ liking\nindirect := a*b*c\nratio := indirect/sqrt(c^2 + 1)")

record("skewed_cfa", between, measured, estimator = "WLSMV", ordered = ordinal, std.lv = TRUE, indices = TRUE, scores = TRUE)
record("covariate", between, paste0(measured, "variety ~ treated + age\nliking ~ variety + age"),
       estimator = "WLSMV", ordered = ordinal, indices = TRUE)
record("small_scale_and_binary", between, chain, estimator = "WLSMV", ordered = c(ordinal, "saved"), wald = "a == 0; b == c")
record("continuous_gaps", gaps, chain, estimator = "WLSMV", ordered = c(ordinal, "saved"), missing = "pairwise")
record("listwise", gaps, "liking =~ l1 + l2 + l3\nliking ~ treated + age", estimator = "WLSMV", ordered = c("l1", "l2", "l3"))
# lavaan does not converge on this one in the delta parameterization. The standardized solution is the same in both.
record("binary_mediator", between, "liking =~ l1 + l2 + l3\nsaved ~ liking + treated\nminutes ~ saved + liking",
       estimator = "WLSMV", ordered = c("l1", "l2", "l3", "saved"), parameterization = "theta")
record("constraints", between, "variety =~ NA*v1 + v2 + e*v3 + e*v4\nliking =~ 0.8*l1 + l2 + l3\nvariety ~~ 1*variety\nv1 ~~ l1",
       estimator = "WLSMV", ordered = ordinal)
record("mlr_chain", between, chain, estimator = "MLR", indices = TRUE)
record("mlr_constraints", between, "liking =~ l1 + e*l2 + e*l3\nl2 ~~ r*l2\nl3 ~~ r*l3\nliking ~ treated + age + treated:age",
       estimator = "MLR")
record("ml_paths", between, "metric ~ treated\nminutes ~ metric + age\nl1 ~ metric + saved\nsaved ~~ metric", estimator = "ML")
record("ml_saturated", between, "minutes ~ metric + age", estimator = "ML")

# Within subjects: clusters of unequal size, and missing answers.
set.seed(72)
person <- rep(1:80, sample(2:4, 80, replace = TRUE))
n <- length(person)
within <- data.frame(person, novel = rbinom(n, 1, 0.5), expertise = rnorm(80)[person])
surprise <- 0.6 * within$novel + rnorm(80)[person] + rnorm(n, sd = 0.8)
joy <- 0.4 * surprise + 0.3 * within$expertise + rnorm(80, sd = 0.7)[person] + rnorm(n, sd = 0.8)
within <- cbind(within, plays = 5 + joy + rnorm(n), items("s", surprise, c(0.8, 0.75, 0.7), even), items("j", joy, c(0.85, 0.8, -0.7), even))
within <- keep(with_gaps(within, c("s1", "s3", "j1", "j2"), 0.07)[sample(n), ], "within")
repeated <- "surprise =~ s1 + s2 + s3\njoy =~ j1 + j2 + j3\nsurprise ~ a*novel\njoy ~ b*surprise + expertise\nplays ~ joy\nab := a*b"
record("clustered_gaps", within, repeated, estimator = "WLSMV", ordered = c(paste0("s", 1:3), paste0("j", 1:3)),
       cluster = "person", wald = "a == 0; b == 0")
record("unclustered_gaps", within, repeated, estimator = "WLSMV", ordered = c(paste0("s", 1:3), paste0("j", 1:3)),
       missing = "pairwise")
record("clustered_mlr", within, repeated, estimator = "MLR", cluster = "person")

# A second-order factor, a factor with one item, and binary items with an empty cell.
set.seed(73)
n <- 200
general <- rnorm(n)
part <- function(prefix) items(prefix, general + rnorm(n, sd = 0.8), c(0.8, 0.7, 0.75))
orders <- cbind(part("a"), part("b"), part("c"), single = general + rnorm(n), items("y", general, c(0.85, 0.8, 0.75, 0.7), 0.2))
orders$y4[orders$y1 == 1] <- 1
orders <- keep(orders, "orders")
record("second_order", orders, "A =~ a1 + a2 + a3\nB =~ b1 + b2 + b3\nC =~ c1 + c2 + c3\nG =~ A + B + C\nS =~ single",
       estimator = "ML", scores = TRUE)
record("binary_items", orders, "Y =~ y1 + y2 + y3 + y4", estimator = "WLSMV", ordered = paste0("y", 1:4))
record("continuous_and_binary_items", orders, "Y =~ y2 + y3 + a1 + a2 + single", estimator = "WLSMV", ordered = c("y2", "y3"), scores = TRUE)
