package cook

import "github.com/packcook/packcook/cook/producer"

// These are the names that a host needs to add an importer or a cooker. Package producer describes them.
type (
	Producer = producer.Producer
	Job      = producer.Job
	Cooker   = producer.Cooker
	Draft    = producer.Draft
)
