// Checks the JDK's HttpServer on loopback against HttpClient and HttpURLConnection: bodies, chunking, redirects and concurrency.
// stress: 2000
import com.sun.net.httpserver.*;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.*;
import java.util.stream.IntStream;

public class Http {
    static void reply(HttpExchange exchange, int status, boolean chunked, String text) throws IOException {
        byte[] body = text.getBytes();
        exchange.getResponseHeaders().add("X-Method", exchange.getRequestMethod());
        exchange.sendResponseHeaders(status, chunked ? 0 : body.length);
        try (OutputStream out = exchange.getResponseBody()) { out.write(body); }
    }

    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
        server.createContext("/hello", e -> reply(e, 200, false, "hello " + e.getRequestURI().getQuery()));
        server.createContext("/upper", e -> reply(e, 201, true, new String(e.getRequestBody().readAllBytes()).toUpperCase()));
        server.createContext("/moved", e -> {
            e.getResponseHeaders().add("Location", "/hello?again");
            reply(e, 302, false, "moved");
        });
        server.start();
        URI base = new URI("http", null, loopback.getHostAddress(), server.getAddress().getPort(), "/", null, null);

        try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY)
                .followRedirects(HttpClient.Redirect.NORMAL).build()) {
            for (String path : new String[] {"hello?caf%C3%A9", "moved", "missing"}) {
                HttpResponse<String> r = client.send(HttpRequest.newBuilder(base.resolve(path)).build(), BodyHandlers.ofString());
                System.out.println(r.statusCode() + " " + r.version() + " " + r.uri().getPath()
                        + " " + r.headers().firstValue("x-method") + " " + r.body());
            }
            HttpRequest post = HttpRequest.newBuilder(base.resolve("upper"))
                    .POST(HttpRequest.BodyPublishers.ofString("é line\n".repeat(20_000))).build();
            HttpResponse<String> posted = client.send(post, BodyHandlers.ofString());
            System.out.println(posted.statusCode() + " " + posted.headers().allValues("transfer-encoding")
                    + " " + posted.body().hashCode());

            var pending = IntStream.range(0, 8).mapToObj(i -> client.sendAsync(HttpRequest.newBuilder(base.resolve("hello?" + i))
                    .build(), BodyHandlers.ofString())).toList();
            System.out.println(pending.stream().map(CompletableFuture::join).map(HttpResponse::body).toList());

            HttpURLConnection old = (HttpURLConnection) base.resolve("hello?old").toURL().openConnection(Proxy.NO_PROXY);
            try (InputStream in = old.getInputStream()) {
                System.out.println(old.getResponseCode() + " " + new String(in.readAllBytes()));
            }
        } finally {
            server.stop(0);
        }
    }
}
