from samedeal.web.feature import Feature

feature = Feature(__package__)
