// Package browser uses the report and the inspector in real browsers, as a person would.
package browser
