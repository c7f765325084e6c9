package operator

import "fuseline/engine/source"

// Outlet is a sink that sends its rows on, in their order, while many workers make them. Its writers are Packers.
//
// A worker packs the rows of its morsel into parcels, and the outlet accepts those in row order. Whatever takes time
// after that it gives out as jobs, which workers do before they pack more. The methods declared here are called under
// the run's lock, so they must be quick.
type Outlet interface {
	Sink

	// HasRoom reports whether a worker may pack another parcel. If no parcel that is still to come lies before that one,
	// isNext is true, and then there must be room once all the jobs are done.
	HasRoom(isNext bool) bool

	// Accept takes the next parcel, and End says that there are no more.
	Accept(Parcel)
	End()

	// Job returns some work that is waiting, or nil.
	Job() func(source.Host) error

	// IsDone reports whether only Finish is left to do.
	IsDone() bool
}

// Packer is a worker's way into an Outlet.
type Packer interface {
	Writer

	// IsFull reports whether the rows written so far are enough for a parcel.
	IsFull() bool

	// Take returns those rows, which may be none.
	Take() (Parcel, error)
}

// Parcel is consecutive rows, in a form that only their Outlet knows.
type Parcel any
