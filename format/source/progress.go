package source

import "github.com/circa/circa/progress"

// Progress does for a reader of the spooled or mapped content what Read does by itself: it reports
// how far the reading has come, and returns the context's error.
func (s *Source) Progress(done, total int64) error {
	return progress.Report(s.ctx, s.stage(), done, total)
}
