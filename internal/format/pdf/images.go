package pdf

// imagePlaces returns where the page's first images stand. A picture may come in thousands of strips.
func (s *source) imagePlaces() (places []Rule) {
	const most = 200
	for _, o := range s.objects {
		if b := o.bounds.within(s.area); o.kind == imageObject && b.area() > 0 && len(places) < most {
			places = append(places, Rule{X: rounded(b.left), Y: rounded(b.top), Width: rounded(b.width()), Height: rounded(b.height())})
		}
	}
	return places
}
