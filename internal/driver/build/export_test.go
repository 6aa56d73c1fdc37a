package build

// RunBy lets a test set the clock.
var RunBy = runBy
