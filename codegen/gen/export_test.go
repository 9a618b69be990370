package gen

type Output = output

var Generate = generate

func (o *output) Save() error { return o.save() }
