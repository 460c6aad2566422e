// Checks HTTP on loopback beyond plain requests: authentication, cookies, a proxy, files, charsets, failures and WebSockets.
// stress: 5000
// slow: a large image
import com.sun.net.httpserver.*;
import java.io.*;
import java.net.*;
import java.net.Authenticator;
import java.net.http.*;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.*;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;

public class HttpFeatures {
    static URI base;

    static void show(String label, Callable<Object> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (Exception e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    static void reply(HttpExchange exchange, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().add("Content-Type", type);
        exchange.sendResponseHeaders(200, body.length);
        try (OutputStream out = exchange.getResponseBody()) { out.write(body); }
    }

    static HttpServer serve(Path folder) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.createContext("/files", SimpleFileServer.createFileHandler(folder));
        server.createContext("/cyrillic", e -> reply(e, "text/plain; charset=windows-1251", new byte[] {(byte) 0xc6, (byte) 0xf3, (byte) 0xea}));
        server.createContext("/echo", e -> {
            e.getResponseHeaders().add("Set-Cookie", "visit=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT");
            reply(e, "text/plain", (e.getRequestURI().isAbsolute() + " " + e.getRequestHeaders().get("Cookie")).getBytes());
        });
        server.createContext("/private", e -> reply(e, "text/plain", e.getPrincipal().getName().getBytes()))
                .setAuthenticator(new BasicAuthenticator("staff") {
            @Override public boolean checkCredentials(String user, String phrase) { return phrase.equals("sample"); }
        });
        server.createContext("/silent", e -> {});
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
        base = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
        return server;
    }

    static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(base.resolve(path));
    }

    static HttpURLConnection open(String path) throws IOException {
        return (HttpURLConnection) base.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
    }

    /** Accepts one WebSocket, and sends it a greeting. */
    static void greet(ServerSocket listener) {
        try (Socket socket = listener.accept()) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream()));
            String key = in.lines().takeWhile(line -> !line.isEmpty()).filter(line -> line.startsWith("Sec-WebSocket-Key")).toList().get(0).split(" ")[1];
            byte[] proof = MessageDigest.getInstance("SHA-1").digest((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes());
            socket.getOutputStream().write(("HTTP/1.1 101 Switching\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: "
                    + Base64.getEncoder().encodeToString(proof) + "\r\n\r\n\u0081\u0002hi").getBytes("ISO-8859-1"));
            in.read();
        } catch (Exception ended) {
            // The client has gone.
        }
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectories(Path.of("site")).toAbsolutePath();
        Files.writeString(folder.resolve("a.json"), "[1]");
        HttpServer server = serve(folder);
        Authenticator guest = new Authenticator() {
            @Override protected PasswordAuthentication getPasswordAuthentication() { return new PasswordAuthentication("guest", "sample".toCharArray()); }
        };
        try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).authenticator(guest).cookieHandler(new CookieManager()).build();
                HttpClient proxied = HttpClient.newBuilder().proxy(ProxySelector.of(server.getAddress())).build();
                ServerSocket listener = new ServerSocket(0, 1, server.getAddress().getAddress())) {
            for (String path : "files/a.json files/ files/none cyrillic echo echo private".split(" ")) {
                show(path, () -> {
                    HttpResponse<String> response = client.send(request(path).build(), BodyHandlers.ofString());
                    return response.statusCode() + " " + response.headers().allValues("content-type") + " " + response.body();
                });
            }
            show("proxy", () -> proxied.send(request("echo").build(), BodyHandlers.ofLines()).body().toList());
            show("download", () -> Files.size(client.send(request("files/a.json").build(), BodyHandlers.ofFile(Path.of("copy"))).body()));
            show("timeout", () -> client.send(request("silent").timeout(Duration.ofMillis(300)).build(), BodyHandlers.discarding()) == null);
            show("WebSocket", () -> {
                Thread.startVirtualThread(() -> greet(listener));
                CompletableFuture<String> text = new CompletableFuture<>();
                WebSocket socket = client.newWebSocketBuilder().buildAsync(URI.create("ws://127.0.0.1:" + listener.getLocalPort()), new WebSocket.Listener() {
                    @Override public CompletionStage<?> onText(WebSocket from, CharSequence data, boolean last) {
                        text.complete(data.toString());
                        return null;
                    }
                }).get();
                String greeting = text.get();
                socket.abort();
                return greeting;
            });
        }
        HttpURLConnection missing = open("files/none");
        show("status", missing::getResponseCode);
        show("again", missing::getInputStream);
        show("content", () -> new String(((InputStream) open("echo").getContent()).readAllBytes()) + ((InputStream) open("files/a.json").getContent()).read());
        show("dated", () -> open("files/a.json").getLastModified() > 0);
        Authenticator.setDefault(guest);
        show("old private", () -> new String(open("private").getInputStream().readAllBytes()));
        server.stop(0);
    }
}
