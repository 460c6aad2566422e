// Checks the default XML factories on documents held in strings: DOM, XPath, SAX errors, StAX and serialization.
// stress: 200
import java.io.*;
import javax.xml.parsers.*;
import javax.xml.stream.*;
import javax.xml.transform.*;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.xpath.*;
import org.w3c.dom.*;
import org.xml.sax.*;
import org.xml.sax.helpers.DefaultHandler;

public class Xml {
    static final String TEXT = """
        <?xml version="1.0" encoding="UTF-8"?>
        <shelf xmlns:p="urn:prices"><!-- stock --><book id="a" p:cost="12.5">Tides &amp; Moons</book>\
        <book id="b" p:cost="30"><![CDATA[<raw>]]> caf&#233;</book></shelf>""";

    public static void main(String[] args) throws Exception {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
        factory.setNamespaceAware(true);
        Document document = factory.newDocumentBuilder().parse(new ByteArrayInputStream(TEXT.getBytes()));
        NodeList books = document.getElementsByTagName("book");
        for (int i = 0; i < books.getLength(); i++) {
            Element book = (Element) books.item(i);
            System.out.println(book.getAttribute("id") + " " + book.getAttributeNS("urn:prices", "cost")
                    + " " + book.getTextContent());
        }
        XPath xpath = XPathFactory.newInstance().newXPath();
        System.out.println(xpath.evaluate("sum(//@*[local-name()='cost'])", document)
                + " " + xpath.evaluate("/shelf/book[last()]/@id", document));

        document.getDocumentElement().appendChild(document.createElement("note")).setTextContent("1 < 2 €");
        StringWriter written = new StringWriter();
        Transformer identity = TransformerFactory.newInstance().newTransformer();
        identity.setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
        identity.transform(new DOMSource(document), new StreamResult(written));
        System.out.println(written);

        try {
            SAXParserFactory.newInstance().newSAXParser()
                    .parse(new InputSource(new StringReader("<a>\n<b k='1'></a>")), new DefaultHandler() {
                @Override public void startElement(String uri, String local, String name, Attributes attributes) {
                    System.out.println("start " + name + " " + attributes.getLength());
                }
            });
        } catch (SAXParseException e) {
            System.out.println("line " + e.getLineNumber() + ": " + e.getMessage());
        }

        XMLStreamReader reader = XMLInputFactory.newInstance().createXMLStreamReader(new StringReader(TEXT));
        StringBuilder events = new StringBuilder();
        while (reader.hasNext()) events.append(reader.next()).append(reader.hasName() ? reader.getLocalName() : "").append(' ');
        System.out.println(events.toString().trim());
    }
}
