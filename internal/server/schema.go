package server

import (
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

const schemaPrefix = "#/components/schemas/"

var states = []review.State{review.Detecting, review.Pending, review.Disputed, review.Escalated, review.Confirmed, review.Held, review.Automatic}

// enums has the values of the types that many schemas share.
var enums = map[reflect.Type]any{
	reflect.TypeFor[record.Label]():     slices.Concat(record.IdentifierLabels, record.ProtectedLabels),
	reflect.TypeFor[record.Treatment](): append([]record.Label{record.Label(record.FreeText), record.Label(record.Keep), record.Label(record.Drop)}, record.IdentifierLabels...),
	reflect.TypeFor[store.Role]():       []store.Role{store.Reviewer, store.Manager, store.Admin},
	reflect.TypeFor[review.State]():     states,
}

// refineSchemas adds to the OpenAPI document what struct tags cannot say. The
// browser interface's types are generated from that document.
func refineSchemas(document *huma.OpenAPI) {
	registry := document.Components.Schemas
	for name, schema := range registry.Map() {
		for _, field := range reflect.VisibleFields(registry.TypeFromRef(schemaPrefix + name)) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := schema.Properties[key]; property != nil {
				refine(property, field.Type)
				if property.Ref != "" && field.Type.Kind() == reflect.Pointer && slices.Contains(schema.Required, key) {
					schema.Properties[key] = &huma.Schema{OneOf: []*huma.Schema{property, {Type: "null"}}}
				}
			}
		}
	}
	// A route that lists nothing answers [], and never null.
	for _, path := range document.Paths {
		if path.Get == nil || path.Get.Responses["200"] == nil {
			continue
		}
		for _, content := range path.Get.Responses["200"].Content {
			content.Schema.Nullable = false
		}
	}
}

// refine writes to Extensions, which huma prints but does not check requests against:
// the routes also take other spellings, and refuse the rest with faults of their own.
func refine(schema *huma.Schema, t reflect.Type) {
	switch {
	case enums[t] != nil:
		schema.Extensions = map[string]any{"enum": enums[t]}
	case t == reflect.TypeFor[map[review.State]int]():
		counts := map[review.State]any{}
		for _, state := range states {
			counts[state] = schema.AdditionalProperties
		}
		schema.Extensions = map[string]any{"properties": counts, "required": states, "additionalProperties": false}
	case t.Kind() == reflect.Map:
		refine(schema.AdditionalProperties.(*huma.Schema), t.Elem())
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Slice && !schema.Nullable:
		schema.Items.Extensions = map[string]any{"type": huma.TypeArray}
	}
}
