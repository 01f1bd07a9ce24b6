"""What stands in for the model. Like a model, each script knows nothing but the context that it is given."""

from typing import Any

from agent_debugger.cli.demo.messages import Message, Part, latest_results, text, text_of, tool_call, tool_calls_of

_STAY = {"check_in": "12 April", "nights": 2}


def book_hotel(context: list[Message]) -> list[Part]:
    tool, results = latest_results(context)
    match tool:
        case None:
            return [tool_call("search_hotels", city="Kyoto", max_yen=20_000)]
        case "search_hotels":
            return [tool_call("get_reviews", hotel_id=hotel["hotel_id"]) for hotel in results[0]["hotels"]]
        case "get_reviews":
            hotel_ids = [call["arguments"]["hotel_id"] for call in tool_calls_of(context[-2])]
            calls = [tool_call("list_rooms", hotel_id=hotel_id, **_STAY) for hotel_id in hotel_ids]
            return [text("Both are well reviewed. I will compare their rooms."), *calls]
        case "list_rooms":
            return _choose_room(context, [room for result in results for room in result["rooms"]])
        case _:
            answer = "I booked the {room} ({access}) for ¥{total_yen:,} in all. Your booking is {booking}."
            return [text(answer.format_map(results[0]))]


def _choose_room(context: list[Message], rooms: list[dict[str, Any]]) -> list[Part]:
    kind = "room"
    if any("wheelchair" in text_of(said) for said in context):
        kind, rooms = "step-free room", [room for room in rooms if room["access"] == "step-free"]
    room = min(rooms, key=lambda room: room["yen"])
    reason = text(f"The {room['room']} is the cheapest {kind}.")
    return [reason, tool_call("book_room", room_id=room["room_id"], **_STAY)]


def advise_on_clothes(context: list[Message]) -> list[Part]:
    tool, results = latest_results(context)
    if tool is None:
        return [tool_call("get_forecast", city="Sapporo", day="tomorrow")]
    forecast = results[0]
    clothes = "шорты и панаму" if forecast["high"] > 25 else "тёплое пальто и перчатки"
    return [text(f"Завтра в Саппоро ясно, от {forecast['low']} до {forecast['high']} °C. Возьмите {clothes}.")]


def plan_train(context: list[Message]) -> list[Part]:
    tool, results = latest_results(context)
    find_trains = tool_call("find_trains", origin="Kyoto", destination="Tokyo", after="09:00")
    match tool:
        case None:
            return [find_trains]
        case "find_trains" if "error" in results[0]:
            return [text("The timetable did not answer. I will try again."), find_trains]
        case "find_trains":
            note = "One reserved seat to Tokyo on the {train} at {departs}, please.".format_map(results[0])
            return [tool_call("ask_translator", english=note)]
        case _:
            return [text(f"Take the Nozomi 214 at 09:21. Show this at the ticket counter: {results[0]['japanese']}")]


def translate(context: list[Message]) -> list[Part]:
    return [text("9時21分発、のぞみ214号の指定席を東京まで一枚お願いします。")]
