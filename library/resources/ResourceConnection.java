package rimage.rt.resources;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rimage.rt.Words;
import sun.net.www.ParseUtil;

/** A connection to a resource's URL. It has the same headers as a connection to a file. */
final class ResourceConnection extends URLConnection {
    private static final List<String> HEADERS = List.of("content-length", "last-modified", "content-type");

    private Resource resource;

    ResourceConnection(URL url) {
        super(url);
    }

    private Resource resource() {
        if (resource == null) {
            String host = url.getHost();
            String path = ParseUtil.decode(url.getPath()).substring(url.getPath().isEmpty() ? 0 : 1);
            if (url.getProtocol().equals("jrt")) {
                host = Words.at(path, '/', 0);
                path = path.substring(Math.min(host.length() + 1, path.length()));
            }
            resource = Resource.at(host, url.getPort(), path);
        }
        return resource;
    }

    @Override
    public void connect() throws IOException {
        if (resource() == null) {
            throw new FileNotFoundException(url.toString());
        }
        connected = true;
    }

    @Override
    public InputStream getInputStream() throws IOException {
        connect();
        return resource.stream();
    }

    @Override
    public long getContentLengthLong() {
        return resource() == null ? -1 : resource.size();
    }

    @Override
    public long getLastModified() {
        return resource() == null ? 0 : resource.lastModified();
    }

    @Override
    public String getContentType() {
        String guess = guessContentTypeFromName(url.getPath());
        try {
            guess = guess == null && resource() != null ? guessContentTypeFromStream(resource.stream()) : guess;
        } catch (IOException impossible) {
            throw new InternalError(impossible);
        }
        return guess != null ? guess : "content/unknown";
    }

    /** The inherited method would make the code for every header reachable. */
    @Override
    public String getContentEncoding() {
        return null;
    }

    @Override
    public String getHeaderFieldKey(int index) {
        return resource() != null && index >= 0 && index < HEADERS.size() ? HEADERS.get(index) : null;
    }

    @Override
    public String getHeaderField(int index) {
        return switch (resource() == null ? -1 : index) {
            case 0 -> Long.toString(getContentLengthLong());
            case 1 -> httpDate(getLastModified());
            case 2 -> getContentType();
            default -> null;
        };
    }

    @Override
    public String getHeaderField(String name) {
        for (int i = 0; name != null && i < HEADERS.size(); i++) {
            if (Words.equalsIgnoringAsciiCase(name, HEADERS.get(i))) {
                return getHeaderField(i);
            }
        }
        return null;
    }

    @Override
    public Map<String, List<String>> getHeaderFields() {
        Map<String, List<String>> fields = new LinkedHashMap<>();
        for (String name : HEADERS) {
            String value = getHeaderField(name);
            if (value != null) {
                fields.put(name, List.of(value));
            }
        }
        return Collections.unmodifiableMap(fields);
    }

    /**
     * Formats a time as RFC 9110 does, or returns null for an unknown time. A formatter would pull in the locale data.
     */
    private static String httpDate(long millis) {
        if (millis == 0) {
            return null;
        }
        LocalDateTime time = LocalDateTime.ofEpochSecond(Math.floorDiv(millis, 1000), 0, ZoneOffset.UTC);
        return Words.at("Mon Tue Wed Thu Fri Sat Sun", ' ', time.getDayOfWeek().ordinal()) + ", "
                + twoDigits(time.getDayOfMonth())
                + " " + Words.at("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", ' ', time.getMonthValue() - 1)
                + " " + time.getYear() + " " + twoDigits(time.getHour()) + ":" + twoDigits(time.getMinute())
                + ":" + twoDigits(time.getSecond()) + " GMT";
    }

    private static String twoDigits(int number) {
        return (number < 10 ? "0" : "") + number;
    }
}
