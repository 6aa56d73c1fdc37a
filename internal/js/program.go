package js

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/sys/disk"
)

// Program returns the command that runs a file. Windows does not read the #! line of a script, so there Program does.
func Program(file string) *exec.Cmd {
	if runtime.GOOS != "windows" {
		return exec.Command(file)
	}
	return interpreted(file, exec.LookPath)
}

// interpreted returns the command that runs a script with the program that its #! line names. That is looked for on
// the PATH, since a line written for Unix has a folder that Windows lacks. Any other file is run as it is.
func interpreted(file string, lookPath func(name string) (string, error)) *exec.Cmd {
	words := interpreterOf(firstLine(file))
	if len(words) == 0 {
		return exec.Command(file)
	}
	interpreter, found := findInterpreter(words[0], lookPath)
	command := exec.Command(interpreter, append(words[1:], file)...)
	if !found {
		command.Err = fmt.Errorf("its #! line asks for %s, which is not on the PATH", words[0])
	}
	return command
}

// firstLine returns "" for a file that cannot be read. Starting it will say why.
func firstLine(file string) string {
	const mostBytes = 512
	opened, err := disk.OpenToRead(file)
	if err != nil {
		return ""
	}
	defer opened.Close()
	line, _ := bufio.NewReader(io.LimitReader(opened, mostBytes)).ReadString('\n')
	return strings.TrimPrefix(line, "\ufeff")
}

// interpreterOf returns the program of a #! line and its options, or nothing for another line.
func interpreterOf(line string) []string {
	command, isScript := strings.CutPrefix(line, "#!")
	words := strings.Fields(command)
	if !isScript || len(words) == 0 {
		return nil
	}
	if strings.HasPrefix(words[0], "/") {
		words[0] = path.Base(words[0])
	}
	if words[0] != "env" {
		return words
	}
	words = words[1:]
	if len(words) > 0 && words[0] == "-S" {
		return words[1:]
	}
	return words
}

// otherNames has what Windows installers call a program in place of its Unix name.
var otherNames = map[string][]string{"python3": {"python", "py"}, "python": {"py"}}

// findInterpreter takes a program in WindowsApps last. Windows has a python3 and a python there that may only offer to
// install one.
func findInterpreter(name string, lookPath func(name string) (string, error)) (program string, found bool) {
	var programs []string
	for _, candidate := range append([]string{name}, otherNames[name]...) {
		if program, err := lookPath(candidate); err == nil {
			programs = append(programs, program)
		}
	}
	if len(programs) == 0 {
		return name, false
	}
	isInstalled := func(program string) bool { return filepath.Base(filepath.Dir(program)) != "WindowsApps" }
	return programs[max(0, slices.IndexFunc(programs, isInstalled))], true
}
