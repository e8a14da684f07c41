# Simulates repeated measures and writes what lmerTest reports for them. They describe no real people.
# Run from this folder: Rscript make_mixed_cases.R
suppressMessages({library(lmerTest); library(jsonlite)})

set.seed(74)
trials <- expand.grid(strategy = c("a", "b", "c"), step = 0:1, person = 1:24)
trials$shown <- ifelse(trials$person %% 3 == 0, "yes", "no")
trials$metric <- round(rnorm(nrow(trials), 0.4, 0.05), 4)
trials$rating <- with(trials, round(
  3 + 0.4 * (strategy == "b") + 0.5 * (strategy == "c") * (shown == "yes") + 4 * metric +
    rnorm(24, sd = 0.8)[person] + step * rnorm(24, 0.2, 0.7)[person] + rnorm(nrow(trials), sd = 0.6), 3))
noise <- rnorm(nrow(trials))
trials$unrelated <- round(noise - 0.8 * ave(noise, trials$person), 3)
trials$rating[sample(nrow(trials), 20)] <- NA
write.csv(trials, "data/trials.csv", row.names = FALSE, na = "", quote = FALSE)

record <- function(outcome, fixed, slopes = character()) {
  random <- sprintf("(%s | person)", paste(c("1", slopes), collapse = " + "))
  exact <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-10))
  fit <- suppressMessages(lmer(reformulate(c(fixed, random), outcome), trials, control = exact))
  named <- function(table, columns) data.frame(term = rownames(table), setNames(as.data.frame(table), columns), row.names = NULL)
  list(outcome = outcome, fixed = I(fixed), slopes = I(slopes), n = nobs(fit), singular = isSingular(fit),
       reml_loglik = c(logLik(fit)), random = as.data.frame(VarCorr(fit)),
       fixed_satterthwaite = named(coef(summary(fit)), c("est", "se", "df", "t", "p")),
       anova_type3_satterthwaite = named(anova(fit)[3:6], c("df_num", "df_den", "F", "p")))
}

write_json(list(
  interaction = record("rating", c("strategy", "shown", "metric", "strategy:shown")),
  slope = record("rating", c("strategy", "step", "strategy:step"), "step"),
  singular = record("unrelated", c("strategy", "shown"))
), "mixed.json", auto_unbox = TRUE, digits = I(8), na = "null")
