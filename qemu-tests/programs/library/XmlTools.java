// Checks XML beyond parsing: DTDs, schemas, encodings, files, XInclude, XPath's functions, serializers, StAX and signatures.
// stress: 20000
// needs: host
// slow: a large image
import java.io.*;
import java.nio.file.*;
import java.util.*;
import javax.crypto.spec.SecretKeySpec;
import javax.xml.XMLConstants;
import javax.xml.crypto.dsig.*;
import javax.xml.crypto.dsig.dom.*;
import javax.xml.crypto.dsig.spec.*;
import javax.xml.datatype.DatatypeFactory;
import javax.xml.parsers.*;
import javax.xml.stream.*;
import javax.xml.transform.*;
import javax.xml.transform.dom.*;
import javax.xml.transform.stream.*;
import javax.xml.validation.*;
import javax.xml.xpath.*;
import org.w3c.dom.*;
import org.w3c.dom.bootstrap.DOMImplementationRegistry;
import org.w3c.dom.ls.DOMImplementationLS;
import org.xml.sax.*;
import org.xml.sax.helpers.DefaultHandler;

public class XmlTools {
    static final String ORDER = "<order xml:lang='en' id='o1'><item n='2'> red  pen </item><item n='3.5'>ink</item></order>";
    static final String SCHEMA = """
        <schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='code'><complexType><simpleContent><extension base='date'>
        <attribute name='key'><simpleType><restriction base='string'><pattern value='\\p{Lu}{2}\\d+'/></restriction></simpleType></attribute>
        </extension></simpleContent></complexType></element></schema>""";
    static final DefaultHandler STRICT = new DefaultHandler() {
        @Override public void error(SAXParseException e) throws SAXException { throw e; }
    };

    interface Action {
        Object run() throws Exception;
    }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static Document parse(byte[] text, boolean validates) throws Exception {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newNSInstance();
        factory.setValidating(validates);
        factory.setXIncludeAware(true);
        DocumentBuilder builder = factory.newDocumentBuilder();
        builder.setErrorHandler(STRICT);
        return builder.parse(new ByteArrayInputStream(text));
    }

    static Document parse(String text) throws Exception {
        return parse(text.getBytes(), false);
    }

    static String write(Source source, String method, String encoding) throws Exception {
        Transformer identity = TransformerFactory.newInstance().newTransformer();
        identity.setOutputProperty(OutputKeys.METHOD, method);
        identity.setOutputProperty(OutputKeys.ENCODING, encoding);
        identity.setOutputProperty(OutputKeys.INDENT, "yes");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        identity.transform(source, new StreamResult(bytes));
        return bytes.toString(encoding);
    }

    static void parsing() {
        show("DTD", () -> parse("<!DOCTYPE a [<!ELEMENT a (b)><!ELEMENT b EMPTY>]><a><c/></a>".getBytes(), true));
        show("1.1", () -> parse("<?xml version='1.1'?><!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>").getDocumentElement().getTextContent());
        show("catalog", () -> parse("<!DOCTYPE properties SYSTEM 'http://java.sun.com/dtd/properties.dtd'><properties/>".getBytes(), true)
                .getDocumentElement().getAttribute("version"));
        for (String encoding : new String[] {"Shift_JIS", "UTF-16", "KOI8-R"}) {
            show(encoding, () -> parse(("<?xml version='1.0' encoding='" + encoding + "'?><a>Жук</a>").getBytes(encoding), false)
                    .getDocumentElement().getTextContent());
        }
        show("include", () -> {
            Path file = Files.writeString(Path.of("part.xml"), ORDER);
            return parse("<a><include xmlns='http://www.w3.org/2001/XInclude' href='part.xml' xpointer='element(/1/2)'/></a>")
                    .getDocumentElement().getTextContent() + DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file.toFile()).getFirstChild();
        });
        show("DOM", () -> parse(ORDER).createElement("not a name"));
        Locale.setDefault(Locale.GERMANY);
        show("German", () -> parse("<a><b></a>"));
        Locale.setDefault(Locale.US);
        for (String text : new String[] {"<code key='AB1'>2020-02-29</code>", "<code key='ab'>2020-02-29</code>", "<code>2021-02-29</code>"}) {
            show("schema", () -> {
                SchemaFactory.newInstance(XMLConstants.W3C_XML_SCHEMA_NS_URI).newSchema(new StreamSource(new StringReader(SCHEMA)))
                        .newValidator().validate(new DOMSource(parse(text)));
                return "valid";
            });
        }
        show("datatype", () -> DatatypeFactory.newInstance().newXMLGregorianCalendar("2020-01-31T10:00:00+02:00").toGregorianCalendar().toInstant()
                + " " + DatatypeFactory.newInstance().newDuration(90_061_000));
    }

    static void paths() {
        for (String path : """
                count(//item[position() < last()]);concat(name(/*), local-name(/*), namespace-uri(/*));normalize-space(//item);id('o1')
                translate(substring(//item[2], 2), 'nk', 'NK');substring-before('a-b', '-');substring-after('a-b', '-');string-length(/)
                floor(sum(//@n)) + ceiling(0.2) + round(2.5) mod 2;not(contains(., 'x')) and starts-with('ab', 'a') or false() = true()
                boolean(//item[lang('en')]);number(string(//@n)) div 0;(//item | //@id)[2]/following-sibling::*;//item[;unknown()""".split("[;\n]")) {
            show(path, () -> XPathFactory.newInstance().newXPath().evaluate(path, parse(ORDER)));
        }
    }

    static void writing() {
        for (String method : new String[] {"xml", "html", "text"}) {
            show(method, () -> write(new StreamSource(new StringReader("<html><body><p>é € &lt;</p><br/></body></html>")), method, "ISO-8859-1"));
        }
        show("LS", () -> ((DOMImplementationLS) DOMImplementationRegistry.newInstance().getDOMImplementation("LS"))
                .createLSSerializer().writeToString(parse(ORDER)));
        show("StAX", () -> {
            StringWriter text = new StringWriter();
            XMLEventWriter writer = XMLOutputFactory.newInstance().createXMLEventWriter(text);
            writer.add(XMLInputFactory.newFactory().createXMLEventReader(new StringReader(ORDER)));
            writer.add(XMLEventFactory.newInstance().createComment("end"));
            writer.close();
            return text;
        });
        show("properties", () -> {
            Properties properties = new Properties(), copy = new Properties();
            properties.put("k", "<é>");
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            properties.storeToXML(bytes, null);
            copy.loadFromXML(new ByteArrayInputStream(bytes.toByteArray()));
            return copy;
        });
        show("signature", () -> {
            XMLSignatureFactory factory = XMLSignatureFactory.getInstance("DOM");
            Reference whole = factory.newReference("", factory.newDigestMethod(DigestMethod.SHA256, null),
                    List.of(factory.newTransform(Transform.ENVELOPED, (TransformParameterSpec) null)), null, null);
            SignedInfo info = factory.newSignedInfo(factory.newCanonicalizationMethod(CanonicalizationMethod.EXCLUSIVE, (C14NMethodParameterSpec) null),
                    factory.newSignatureMethod(SignatureMethod.HMAC_SHA256, null), List.of(whole));
            Element root = parse(ORDER).getDocumentElement();
            SecretKeySpec key = new SecretKeySpec(new byte[32], "HmacSHA256");
            factory.newXMLSignature(info, null).sign(new DOMSignContext(key, root));
            DOMValidateContext context = new DOMValidateContext(key, root.getLastChild());
            return root.getLastChild().getTextContent() + " " + factory.unmarshalXMLSignature(context).validate(context);
        });
    }

    public static void main(String[] args) {
        parsing();
        paths();
        writing();
    }
}
