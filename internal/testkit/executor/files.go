package executor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/packcook/packcook/internal/testkit/cacheserver"
)

// files moves inputs from the store to the disk, and outputs back.
type files struct {
	store *cacheserver.Server
	// dir has the folder of each action, and one copy of each input, named by its hash.
	dir string
}

func (f files) blob(digest *repb.Digest) ([]byte, error) {
	data, found := f.store.Blob(digest)
	if !found {
		return nil, status.Errorf(codes.FailedPrecondition, "the blob %s is missing", digest.GetHash())
	}
	return data, nil
}

func (f files) load(digest *repb.Digest, message proto.Message) error {
	data, err := f.blob(digest)
	if err != nil {
		return err
	}
	return proto.Unmarshal(data, message)
}

// layOut fills an empty folder with a tree of inputs.
func (f files) layOut(folder string, digest *repb.Digest) error {
	var directory repb.Directory
	if err := f.load(digest, &directory); err != nil {
		return err
	}
	if len(directory.Symlinks) > 0 {
		return status.Error(codes.InvalidArgument, "this executor takes no symbolic link as an input")
	}
	for _, file := range directory.Files {
		if err := f.place(filepath.Join(folder, file.Name), file.Digest); err != nil {
			return err
		}
	}
	for _, child := range directory.Directories {
		name := filepath.Join(folder, child.Name)
		if err := os.Mkdir(name, 0o777); err != nil {
			return err
		}
		if err := f.layOut(name, child.Digest); err != nil {
			return err
		}
	}
	return nil
}

// place links to the one copy of an input, as real executors do. Bazel marks every input as executable.
func (f files) place(name string, digest *repb.Digest) error {
	original := filepath.Join(f.dir, digest.Hash)
	if err := os.Link(original, name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := f.blob(digest)
	if err != nil {
		return err
	}
	if err := os.WriteFile(original, data, 0o555); err != nil {
		return err
	}
	return os.Link(original, name)
}

// collect adds an output to a result, if the action has made it.
func (f files) collect(dir, output string, result *repb.ActionResult) error {
	name := filepath.Join(dir, output)
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if !info.IsDir() {
		digest, err := f.addFile(name)
		result.OutputFiles = append(result.OutputFiles, &repb.OutputFile{Path: output, Digest: digest})
		return err
	}

	tree := new(repb.Tree)
	tree.Root, err = f.addFolder(name, tree)
	if err != nil {
		return err
	}
	digest, err := f.addMessage(tree)
	result.OutputDirectories = append(result.OutputDirectories, &repb.OutputDirectory{Path: output, TreeDigest: digest})
	return err
}

// addFolder stores the files below a folder, and describes it. The folders in it become children of the tree.
func (f files) addFolder(folder string, tree *repb.Tree) (*repb.Directory, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	directory := new(repb.Directory)
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		if !entry.IsDir() {
			digest, err := f.addFile(name)
			if err != nil {
				return nil, err
			}
			directory.Files = append(directory.Files, &repb.FileNode{Name: entry.Name(), Digest: digest})
			continue
		}
		child, err := f.addFolder(name, tree)
		if err != nil {
			return nil, err
		}
		digest, err := f.addMessage(child)
		if err != nil {
			return nil, err
		}
		tree.Children = append(tree.Children, child)
		directory.Directories = append(directory.Directories, &repb.DirectoryNode{Name: entry.Name(), Digest: digest})
	}
	return directory, nil
}

func (f files) addFile(name string) (*repb.Digest, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return f.store.AddBlob(data), nil
}

func (f files) addMessage(message proto.Message) (*repb.Digest, error) {
	data, err := proto.Marshal(message)
	if err != nil {
		return nil, err
	}
	return f.store.AddBlob(data), nil
}
