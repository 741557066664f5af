package org.millrace.server.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.schemas.codec.Families;

class OpenApiTest {
    private static final ObjectNode DOCUMENT = OpenApi.of(RestApi.operations());

    @Test
    void passesAStandardValidator() {
        SwaggerParseResult result = new OpenAPIV3Parser().readContents(DOCUMENT.toString());
        OpenAPI read = result.getOpenAPI();

        assertThat(result.getMessages()).isEmpty();
        assertThat(read.getPaths())
                .containsKeys("/jobs", "/jobs/{id}/hold", "/jobs/{id}/release-nodes", "/server", "/events");
    }

    @Test
    void everyKindThatIsListedCanBeCreated() {
        assertThat(ObjectKind.values())
                .filteredOn(kind -> kind != ObjectKind.SERVER)
                .allMatch(kind -> DOCUMENT.path("paths")
                        .path("/" + KindNames.plural(kind))
                        .has("post"));
    }

    @Test
    void everyReferenceLeadsSomewhere() {
        assertThat(DOCUMENT.findValuesAsText("$ref"))
                .isNotEmpty()
                .allSatisfy(reference -> assertThat(
                                DOCUMENT.at(reference.substring(1)).isObject())
                        .as(reference)
                        .isTrue());
    }

    @Test
    void noTwoOperationsShareARoute() {
        assertThat(RestApi.operations().stream().map(operation -> operation.method() + " " + operation.path()))
                .doesNotHaveDuplicates();
    }

    @Test
    void hasEveryKindAttributeAndCall() {
        for (ObjectKind kind : ObjectKind.values()) {
            assertThat(DOCUMENT.path("paths")
                            .path("/" + KindNames.pathOfOne(kind))
                            .has("get"))
                    .as("%s", kind)
                    .isTrue();
            assertThat(DOCUMENT.at("/components/schemas/" + KindNames.title(kind) + "/properties/attributes/properties")
                            .fieldNames())
                    .toIterable()
                    .containsExactlyInAnyOrderElementsOf(kind.attributes().names());
        }
        for (Class<?> call : Families.members(List.of(Call.class))) {
            assertThat(DOCUMENT.path("paths").has("/calls/" + call.getSimpleName()))
                    .as("%s", call)
                    .isTrue();
        }
    }
}
