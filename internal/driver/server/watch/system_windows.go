package watch

import "golang.org/x/sys/windows"

// A notifier has one change notification for a whole root. fsnotify would hold every folder open, and then none that
// has another in it could be renamed.
type notifier struct {
	hint func()
	// stops has, for each folder, the function that ends its reports.
	stops map[string]func()
}

func openSystem(hint func()) (system, terms) {
	return notifier{hint: hint, stops: map[string]func(){}}, terms{pinsFolders: true}
}

// add leaves a folder to the probe if the system refuses it.
func (n notifier) add(f folder) {
	const changes = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	changed, err := windows.FindFirstChangeNotification(f.name, f.isRoot, changes)
	if err != nil {
		return
	}
	stopped, err := windows.CreateEvent(nil, 0, 0, nil)
	if err != nil {
		_ = windows.FindCloseChangeNotification(changed)
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		n.relay(changed, stopped)
	}()
	n.remove(f.name) // This comes last, so that no event falls between the old reports and the new.
	n.stops[f.name] = func() {
		_ = windows.SetEvent(stopped)
		<-done
		_ = windows.CloseHandle(stopped)
	}
}

// relay gives a hint for each change, until it is stopped or the folder is deleted.
func (n notifier) relay(changed, stopped windows.Handle) {
	defer func() { _ = windows.FindCloseChangeNotification(changed) }()
	for {
		which, err := windows.WaitForMultipleObjects([]windows.Handle{stopped, changed}, false, windows.INFINITE)
		if err != nil || which == windows.WAIT_OBJECT_0 {
			return
		}
		err = windows.FindNextChangeNotification(changed)
		n.hint()
		if err != nil {
			return
		}
	}
}

func (n notifier) remove(name string) {
	if stop := n.stops[name]; stop != nil {
		stop()
		delete(n.stops, name)
	}
}

func (n notifier) close() {
	for name := range n.stops {
		n.remove(name)
	}
}
