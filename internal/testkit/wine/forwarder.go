package wine

import (
	"debug/pe"
	"encoding/binary"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

// An exportTable is a DLL's directory of exports, followed by the three arrays of a single export.
// Addresses count from the start of the loaded image.
type exportTable struct {
	Flags, Time, Version                 uint32
	LibraryName, FirstOrdinal            uint32
	FunctionCount, NameCount             uint32
	FunctionsAt, NamesAt, NameOrdinalsAt uint32
	Function, Name                       uint32
	NameOrdinal                          uint32
}

// forwarder returns a DLL with no code. Its one export leads to that of another library, written "library.Function".
func forwarder(name, target string) string {
	const (
		page      = 0x1000 // The headers take the first page, and the exports the second.
		arraysAt  = page + 40
		stringsAt = arraysAt + 12
	)
	exports := exportTable{
		LibraryName: stringsAt, FirstOrdinal: 1, FunctionCount: 1, NameCount: 1,
		FunctionsAt: arraysAt, NamesAt: arraysAt + 4, NameOrdinalsAt: arraysAt + 8,
		Name: stringsAt,
		// An address inside the table of exports is a forwarder's text, and not code.
		Function: stringsAt + uint32(len(name)) + 1,
	}
	optional := pe.OptionalHeader64{
		Magic: 0x20b, ImageBase: 0x1_8000_0000, SectionAlignment: page, FileAlignment: page,
		MajorSubsystemVersion: 6, SizeOfImage: 2 * page, SizeOfHeaders: page,
		Subsystem: pe.IMAGE_SUBSYSTEM_WINDOWS_CUI, NumberOfRvaAndSizes: 16,
		DllCharacteristics: pe.IMAGE_DLLCHARACTERISTICS_NX_COMPAT,
	}
	optional.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT] = pe.DataDirectory{VirtualAddress: page, Size: page}
	header := pe.FileHeader{
		Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 1, SizeOfOptionalHeader: uint16(binary.Size(optional)),
		Characteristics: pe.IMAGE_FILE_DLL | pe.IMAGE_FILE_EXECUTABLE_IMAGE | pe.IMAGE_FILE_LARGE_ADDRESS_AWARE,
	}
	section := pe.SectionHeader32{
		VirtualAddress: page, VirtualSize: page, PointerToRawData: page, SizeOfRawData: page,
		Characteristics: pe.IMAGE_SCN_CNT_INITIALIZED_DATA | pe.IMAGE_SCN_MEM_READ,
	}
	// The header of DOS ends with the offset of what follows it.
	dos := [64]byte{0: 'M', 1: 'Z', 60: 64}
	headers := filled(page, dos, []byte("PE\x00\x00"), header, optional, section)
	return headers + filled(page, exports, []byte(name+"\x00"+target))
}

// filled returns some values end to end, with zeros up to a size.
func filled(size int, values ...any) string {
	var data []byte
	for _, value := range values {
		data = fixture.Must(binary.Append(data, binary.LittleEndian, value))
	}
	return string(append(data, make([]byte, size-len(data))...))
}
