package release

import "encoding/xml"

type junitReport struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitFailure `xml:"failure"`
	Summary string        `xml:"system-out"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns a test suite with a case for each check.
func (g *Ruling) JUnit() []byte {
	suite := junitSuite{Name: "packcook gate", Tests: len(g.Checks)}
	for _, check := range g.Checks {
		testCase := junitCase{Name: check.Name, Class: "packcook.gate", Summary: check.Summary}
		if !check.OK {
			first := check.diagnostics.FirstBlocking()
			testCase.Failure = &junitFailure{Message: first.Message, Text: check.diagnostics.Text()}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	text, _ := xml.MarshalIndent(junitReport{Suite: suite}, "", "  ") // plain data always marshals
	return []byte(xml.Header + string(text) + "\n")
}
