"""How many of an English word's five neighbours are of its category, by a model-written list."""

import argparse
from statistics import fmean

from measuring import print_header, print_row

import seq2seq
from seq2seq.embeddings import Embeddings

MEMBERS = {
    "animals": """cat cats dog dogs puppy puppies horse horses cow cows bull sheep goat goats
        bird birds duck ducks fish elephant elephants camel camels donkey pony deer pig
        monkey kitten chicken chickens pigeons geese seagull dolphin lion bear animal
        animals calf cattle oxen ox mule llama poodle terrier retriever collie greyhound
        greyhounds bulldog snake squirrel rabbit lamb bronco shepherd labrador beagle""",
    "colours": """red blue green yellow black white brown orange pink purple gray grey tan beige
        maroon teal turquoise gold silver navy violet lavender burgundy khaki olive golden
        neon cream""",
    "garments": """shirt shirts t-shirt t-shirts jacket jackets coat coats dress dresses pants
        jeans shorts skirt skirts sweater sweaters sweatshirt hoodie vest vests suit suits
        hat hats cap caps scarf scarves gloves shoes boots sandals sneakers socks tie apron
        aprons robe robes uniform uniforms jersey jerseys blouse gown bikini swimsuit
        wetsuit overalls trunks helmet helmets beanie bandanna slacks leotard tuxedo blazer
        costume costumes outfit outfits jumpsuit trousers kimono headscarf turban""",
    "vehicles": """car cars truck trucks bus buses van train trains bike bikes bicycle bicycles
        motorcycle motorcycles scooter scooters boat boats canoe kayak ship airplane plane
        helicopter tractor taxi jeep suv wagon cart carts carriage trolley vehicle vehicles
        moped motorbike atv raft sailboat ferry rowboat jet rickshaw unicycle tricycle tram
        racecar sled""",
    "numbers": """one two three four five six seven eight nine ten eleven twelve 2 3 4 5 6 7 8 9
        10 several""",
    "motion": """walk walks walking run runs running jump jumps jumping leap leaps leaping
        climb climbs climbing swim swims swimming crawl crawls crawling jog jogs jogging
        ride rides riding fly flies flying stroll strolls strolling march marches marching
        hike hikes hiking slide slides sliding dive dives diving move moves moving travel
        travels traveling cross crosses crossing race races racing skate skates skating
        drive drives driving wade wades wading trots sprinting skipping""",
}
CATEGORY = {word: name for name, words in MEMBERS.items() for word in words.split()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", help="of task=en_fr, on tokenised Multi30k")
    path = parser.parse_args().checkpoint
    counts = seq2seq.load(path).inventory
    both = [Embeddings.load(path, contexts=contexts) for contexts in (False, True)]
    print_header("occurrences", "words", "weights alone", "with contexts")
    for name, fewest, most in (("20 to 99", 20, 99), ("100 or more", 100, float("inf"))):
        words = [word for word in CATEGORY if fewest <= counts.get(word, 0) <= most]
        print_row(name, len(words), *(f"{precision(each, words):.2f}" for each in both))


def precision(embeddings: Embeddings, words: list[str]) -> float:
    return fmean(
        CATEGORY.get(neighbour) == CATEGORY[word]
        for word in words
        for neighbour, _ in embeddings.neighbours(word, 5)
    )


if __name__ == "__main__":
    main()
