package org.millrace.schemas.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A client of any registry that speaks Confluent's REST protocol. A user and password may be part of the URL. */
public final class RegistryClient implements SchemaRegistry {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private final String base;
    private final @Nullable String credentials;

    public RegistryClient(URI url) {
        base = withoutCredentials(url).replaceFirst("/+$", "");
        credentials = url.getUserInfo();
    }

    /** For messages, which may end up in a log. */
    public static String withoutCredentials(URI url) {
        return url.toString().replaceFirst("//[^/@]*@", "//");
    }

    /** @throws RegistryUnavailableException unless a registry answers, and accepts the credentials */
    public void requireAnswer() {
        if (send(request("/subjects")).isEmpty()) {
            throw unavailable("is not a schema registry", null);
        }
    }

    @Override
    public int register(String subject, Schema schema) {
        String body = JSON.createObjectNode().put("schema", schema.toString()).toString();
        HttpRequest.Builder request = request("/subjects/" + URLEncoder.encode(subject, UTF_8) + "/versions")
                .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        return send(request)
                .orElseThrow(() -> unavailable("is not a schema registry", null))
                .path("id")
                .asInt();
    }

    @Override
    public Optional<Schema> schema(int id) {
        return send(request("/schemas/ids/" + id))
                .map(found -> new Schema.Parser().parse(found.path("schema").asText()));
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).timeout(TIMEOUT);
        if (credentials != null) {
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
        }
        return request;
    }

    private Optional<JsonNode> send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return switch (response.statusCode()) {
                case 200 -> Optional.of(JSON.readTree(response.body()));
                case 404 -> Optional.empty();
                default -> throw unavailable("answered " + response.statusCode() + ": " + response.body(), null);
            };
        } catch (IOException failure) {
            throw unavailable("does not answer", failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw unavailable("was not waited for", interrupted);
        }
    }

    private RegistryUnavailableException unavailable(String what, @Nullable Throwable cause) {
        return new RegistryUnavailableException("the schema registry at " + base + " " + what, cause);
    }
}
